package fixture

import (
	"bufio"
	"fmt"
	"regexp"
	"strings"
)

type Request struct{ Query string }

type Response struct{ MatchCount int64 }

func Search(req *Request, texts []string) (*Response, error) {
	resp := &Response{}
	for _, text := range texts {
		for _, line := range strings.Split(text, "\n") {
			line, query := strings.ToLower(line), strings.ToLower(req.Query)
			isMatch, err := regexp.MatchString(query, line)
			if err != nil {
				return resp, err
			}
			if isMatch {
				resp.MatchCount++
			}
		}
	}
	return resp, nil
}

func SearchAndLog(req *Request, text string) (log string, n int) {
	report := func(err error) { log += fmt.Sprint(err) }
	scanner := bufio.NewScanner(strings.NewReader(text))
	for scanner.Scan() {
		isMatch, err := regexp.MatchString(strings.ToLower(req.Query), strings.ToLower(scanner.Text()))
		if err != nil {
			report(err)
		}
		if isMatch {
			n++
		}
	}
	return log, n
}

func MustSearch(query, text string) (n int) {
	for _, line := range strings.Split(text, "\n") {
		if regexp.MustCompile(strings.ToLower(query)).MatchString(strings.ToLower(line)) {
			n++
		}
	}
	return n
}
