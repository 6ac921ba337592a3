package load

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// AsUTF8 decodes text that an editor or PowerShell saved with a byte order mark.
func AsUTF8(data []byte) []byte {
	if text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		return text
	}
	return data
}
