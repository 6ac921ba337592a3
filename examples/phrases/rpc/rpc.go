// Package rpc holds both ends of the phrases service:
//
//	package phrases;
//	service Library {
//	  rpc Count(google.protobuf.StringValue) returns (google.protobuf.Int64Value);
//	}
//
// Its messages are well-known types, so it needs no generated code.
package rpc

import (
	"context"
	"errors"
	"fmt"
	"regexp/syntax"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

const countMethod = "/phrases.Library/Count"

// Count asks a server how many lines match query.
func Count(ctx context.Context, conn grpc.ClientConnInterface, query string) (int, error) {
	var reply wrapperspb.Int64Value
	err := conn.Invoke(ctx, countMethod, wrapperspb.String(query), &reply)
	return int(reply.GetValue()), err
}

// NewServer returns a server that answers with count, and describes itself by reflection.
func NewServer(count func(query string) (int, error)) (*grpc.Server, error) {
	files, err := protodesc.NewFiles(descriptors())
	if err != nil {
		return nil, fmt.Errorf("describe the service: %w", err)
	}
	server := grpc.NewServer()
	server.RegisterService(&grpc.ServiceDesc{
		ServiceName: "phrases.Library",
		Methods:     []grpc.MethodDesc{{MethodName: "Count", Handler: countHandler(count)}},
	}, nil)
	grpc_reflection_v1.RegisterServerReflectionServer(server,
		reflection.NewServerV1(reflection.ServerOptions{Services: server, DescriptorResolver: files}))
	return server, nil
}

func countHandler(count func(string) (int, error)) grpc.MethodHandler {
	return func(_ any, _ context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
		var query wrapperspb.StringValue
		if err := decode(&query); err != nil {
			return nil, err
		}
		n, err := count(query.GetValue())
		if _, isQuery := errors.AsType[*syntax.Error](err); isQuery {
			return nil, status.Error(codes.InvalidArgument, err.Error())
		}
		return wrapperspb.Int64(int64(n)), err
	}
}

// descriptors returns what protoc would make of the definition in the package's comment.
func descriptors() *descriptorpb.FileDescriptorSet {
	wrappers := protodesc.ToFileDescriptorProto(wrapperspb.File_google_protobuf_wrappers_proto)
	return &descriptorpb.FileDescriptorSet{File: []*descriptorpb.FileDescriptorProto{wrappers, {
		Name:       new("phrases.proto"),
		Package:    new("phrases"),
		Syntax:     new("proto3"),
		Dependency: []string{wrappers.GetName()},
		Service: []*descriptorpb.ServiceDescriptorProto{{
			Name: new("Library"),
			Method: []*descriptorpb.MethodDescriptorProto{{
				Name:       new("Count"),
				InputType:  new(".google.protobuf.StringValue"),
				OutputType: new(".google.protobuf.Int64Value"),
			}},
		}},
	}}}
}
