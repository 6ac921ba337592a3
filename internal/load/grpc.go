package load

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

// A grpcTarget is its own caller, as all calls share one connection.
type grpcTarget struct {
	name     string
	conn     *grpc.ClientConn
	metadata metadata.MD
	options  []grpc.CallOption
	method
}

func openGRPC(ctx context.Context, r Request) (target, error) {
	security := insecure.NewCredentials()
	if r.secure() {
		config := r.tlsConfig("h2")
		config.ServerName = "" // gRPC takes it from the authority
		security = credentials.NewTLS(config)
	}
	conn, err := grpc.NewClient("passthrough:///"+r.address(), grpc.WithTransportCredentials(security), grpc.WithAuthority(r.Header.Get("Host")),
		grpc.WithNoProxy(), grpc.WithDisableRetry(), grpc.WithUserAgent("whet"), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		return nil, err
	}
	t := &grpcTarget{conn: conn, metadata: metadata.MD{}, options: []grpc.CallOption{grpc.ForceCodecV2(encodedCodec{})}}
	for name, values := range r.header() {
		t.metadata.Append(name, values...)
	}
	t.metadata.Delete("host")
	ctx, cancel := context.WithTimeout(metadata.NewOutgoingContext(ctx, t.metadata), max(r.Timeout, reflectionTimeout))
	defer cancel()
	if t.method, err = reflectMethod(ctx, conn, r.URL.Path, r.Bodies); err != nil {
		conn.Close()
		return nil, fmt.Errorf("%s: %w", r.address(), err)
	}
	t.name = r.URL.Scheme + "://" + r.URL.Host + t.path
	return t, nil
}

func (t *grpcTarget) String() string    { return t.name }
func (t *grpcTarget) newCaller() caller { return t }
func (t *grpcTarget) hangUp()           {}
func (t *grpcTarget) close()            { t.conn.Close() }

func (t *grpcTarget) call(ctx context.Context, n int64, deadline time.Time) outcome {
	ctx, cancel := context.WithDeadline(metadata.NewOutgoingContext(ctx, t.metadata), deadline)
	defer cancel()
	var err error
	switch {
	case t.stream.ClientStreams:
		err = t.exchange(ctx, t.messages...)
	case t.stream.ServerStreams:
		err = t.exchange(ctx, inTurn(t.messages, n))
	default:
		err = t.conn.Invoke(ctx, t.path, inTurn(t.messages, n), nil, t.options...)
	}
	switch code := status.Code(err); {
	case code == codes.OK:
		return outcome{status: code.String()}
	case !time.Now().Before(deadline):
		return outcome{failure: timedOut, err: err}
	case code == codes.Unavailable && t.conn.GetState() != connectivity.Ready:
		return outcome{failure: noConnection, err: err}
	default:
		return outcome{code.String(), code.String(), errors.New(status.Convert(err).Message())}
	}
}

// exchange sends the messages on a new stream, and reads it to its end.
func (t *grpcTarget) exchange(ctx context.Context, messages ...mem.BufferSlice) error {
	stream, err := t.conn.NewStream(ctx, &t.stream, t.path, t.options...)
	if err != nil {
		return err
	}
	go func() { // a server may not read on until its replies are taken
		for _, message := range messages {
			if stream.SendMsg(message) != nil {
				return // RecvMsg gives the cause
			}
		}
		_ = stream.CloseSend() // always nil
	}()
	for err == nil {
		err = stream.RecvMsg(nil)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// encodedCodec sends messages that were encoded once, and decodes no reply.
type encodedCodec struct{}

func (encodedCodec) Name() string                           { return "proto" }
func (encodedCodec) Marshal(v any) (mem.BufferSlice, error) { return v.(mem.BufferSlice), nil }
func (encodedCodec) Unmarshal(mem.BufferSlice, any) error   { return nil }
