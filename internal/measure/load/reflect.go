package load

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jhump/protoreflect/v2/grpcreflect"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
)

// reflectionTimeout is the least time that reflection gets, as it takes many calls.
const reflectionTimeout = 10 * time.Second

// A method is one of a gRPC server's, with the messages to send it.
type method struct {
	path     string
	stream   grpc.StreamDesc
	messages []mem.BufferSlice
}

// reflectMethod asks the server for the method in a URL's path, and encodes JSON bodies for it.
func reflectMethod(ctx context.Context, conn *grpc.ClientConn, path string, bodies [][]byte) (method, error) {
	client := grpcreflect.NewClientAuto(ctx, conn, grpcreflect.WithAllowMissingFileDescriptors())
	defer client.Reset()
	all, err := listMethods(client)
	if err != nil {
		return method{}, err
	}
	desc, err := chooseMethod(all, strings.Trim(path, "/"))
	if err != nil {
		return method{}, err
	}
	m := method{
		path:   "/" + methodName(desc),
		stream: grpc.StreamDesc{ClientStreams: desc.IsStreamingClient(), ServerStreams: desc.IsStreamingServer()},
	}
	if len(bodies) == 0 {
		bodies = [][]byte{[]byte("{}")}
	}
	decoder := protojson.UnmarshalOptions{Resolver: client.AsResolver().AsTypeResolver()}
	for i, body := range bodies {
		message := dynamicpb.NewMessage(desc.Input())
		if err := decoder.Unmarshal(AsUTF8(body), message); err != nil {
			return method{}, fmt.Errorf("body %d is not JSON for %s: %w; it takes %s",
				i+1, desc.Input().FullName(), err, jsonShape(desc.Input()))
		}
		encoded, err := proto.Marshal(message)
		if err != nil {
			return method{}, fmt.Errorf("body %d: %w", i+1, err)
		}
		m.messages = append(m.messages, mem.BufferSlice{mem.SliceBuffer(encoded)})
	}
	return m, nil
}

// listMethods passes over a service that the server names but can't describe,
// unless that leaves none.
func listMethods(client *grpcreflect.Client) (all []protoreflect.MethodDescriptor, err error) {
	services, err := client.ListServices()
	switch status.Code(err) {
	case codes.OK:
	case codes.Unimplemented:
		return nil, errors.New("the server has no reflection; in Go, add reflection.Register(server)")
	default:
		return nil, fmt.Errorf("reflection failed: %w; check that it is a gRPC server, "+
			"whether it wants grpc:// or grpcs://, and any --header that it needs", err)
	}
	slices.Sort(services)
	for _, name := range services {
		if strings.HasPrefix(string(name), "grpc.reflection.") {
			continue
		}
		desc, findErr := client.AsResolver().FindDescriptorByName(name)
		service, ok := desc.(protoreflect.ServiceDescriptor)
		if !ok {
			err = errors.Join(err, findErr)
			continue
		}
		for i := range service.Methods().Len() {
			all = append(all, service.Methods().Get(i))
		}
	}
	if len(all) == 0 {
		return nil, errors.Join(errors.New("reflection describes no method"), err)
	}
	return all, nil
}

// chooseMethod takes pkg.Service/Method, pkg.Service.Method, or an end of that which only one has.
func chooseMethod(all []protoreflect.MethodDescriptor, name string) (protoreflect.MethodDescriptor, error) {
	dotted := strings.ReplaceAll(name, "/", ".")
	var matches []protoreflect.MethodDescriptor
	for _, m := range all {
		if string(m.FullName()) == dotted {
			return m, nil
		}
		if strings.HasSuffix(string(m.FullName()), "."+dotted) {
			matches = append(matches, m)
		}
	}
	problem := fmt.Sprintf("there is no method %q", name)
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		problem, all = fmt.Sprintf("several methods are called %q", name), matches
	case name == "":
		problem = "no method is named"
	}
	var list strings.Builder
	for _, m := range all {
		fmt.Fprintf(&list, "\n  /%s  %s", methodName(m), jsonShape(m.Input()))
	}
	return nil, fmt.Errorf("%s; end the URL with one of:%s", problem, &list)
}

func methodName(m protoreflect.MethodDescriptor) string {
	return fmt.Sprintf("%s/%s", m.Parent().FullName(), m.Name())
}

// jsonShape lists a message's fields. JSON has no object for protobuf's wrappers.
func jsonShape(message protoreflect.MessageDescriptor) string {
	if message.ParentFile().Path() == "google/protobuf/wrappers.proto" {
		return "a bare " + message.Fields().Get(0).Kind().String()
	}
	names := make([]string, message.Fields().Len())
	for i := range names {
		names[i] = message.Fields().Get(i).JSONName()
	}
	return "{" + strings.Join(names, ", ") + "}"
}
