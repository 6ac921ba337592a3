package web

import (
	"strings"
	"testing"
)

func TestSeveralVersionsKeepTheirLinesWhereAReplyNeedsThem(t *testing.T) {
	address, _ := serveShop(t)
	for query, want := range map[string]string{
		"top?service=shop":                         `{"name":"slow","file":"f.go","self":1700,"total":1700}`,
		"top?service=shop&by=line":                 `{"name":"slow","file":"f.go","line":1,"self":1700,"total":1700}`,
		"top?service=shop&by=line&detail=function": `{"name":"slow","file":"f.go","line":1,"self":1700,"total":1700}`,
		"top?service=shop&detail=word":             `detail="word" is neither line nor function`,
	} {
		if _, body := fetch(t, address+"/api/v1/"+query); !strings.Contains(body, want) {
			t.Errorf("%s gives %s, want %s", query, body, want)
		}
	}
}
