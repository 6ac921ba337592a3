package load

import (
	"encoding/base64"
	"fmt"
	"strings"

	"google.golang.org/grpc/metadata"
)

// newMetadata refuses a field that gRPC would drop or replace. It leaves out Host
// and User-Agent, which belong to the connection.
func newMetadata(header Header) (metadata.MD, error) {
	if err := header.checkForHTTP2(); err != nil {
		return nil, err
	}
	md := metadata.MD{}
	for _, f := range header {
		switch {
		case f.is("host", "user-agent"):
		case f.is("grpc-timeout"):
			return nil, fmt.Errorf("--header %s is set by gRPC; give --timeout instead", f.Name)
		case f.is("content-type", "content-length", "te",
			"grpc-encoding", "grpc-message", "grpc-message-type", "grpc-status"):
			return nil, fmt.Errorf("--header %s is for gRPC alone to set; leave it out", f.Name)
		case strings.HasSuffix(strings.ToLower(f.Name), "-bin"):
			value, err := decodeBase64(f.Value)
			if err != nil {
				return nil, fmt.Errorf("--header %s is binary metadata; give its value in base64", f.Name)
			}
			md.Append(f.Name, string(value)) // gRPC encodes it again
		case strings.ContainsFunc(f.Value, func(r rune) bool { return r < ' ' || r > '~' }):
			return nil, fmt.Errorf("--header %s must be printable ASCII for gRPC; "+
				"other bytes need base64, and a name that ends in -bin", f.Name)
		default:
			md.Append(f.Name, f.Value)
		}
	}
	return md, nil
}

// decodeBase64 takes either alphabet, with or without padding.
func decodeBase64(text string) ([]byte, error) {
	standard := strings.NewReplacer("-", "+", "_", "/").Replace(text)
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(standard, "="))
}
