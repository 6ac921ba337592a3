package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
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
	codec    grpc.CallOption
	remarks  noteList
	method
}

func openGRPC(ctx context.Context, r Request) (target, error) {
	if r.URL.RawQuery != "" {
		return nil, errors.New("gRPC has no query; give the fields with --body, and metadata with --header")
	}
	md, err := newMetadata(r.header())
	if err != nil {
		return nil, err
	}
	conn, err := connectGRPC(r)
	if err != nil {
		return nil, err
	}
	t := &grpcTarget{conn: conn, metadata: md, codec: grpc.ForceCodecV2(encodedCodec{})}
	t.remarks.add(r.Header.get("User-Agent") != "", "gRPC adds grpc-go/%s to the user-agent", grpc.Version)
	ctx, cancel := context.WithTimeout(metadata.NewOutgoingContext(ctx, t.metadata), max(r.Timeout, reflectionTimeout))
	defer cancel()
	if t.method, err = reflectMethod(ctx, conn, r.URL.Path, r.Bodies); err != nil {
		conn.Close()
		return nil, fmt.Errorf("%s: %w", r.address(), err)
	}
	t.name = r.URL.Scheme + "://" + r.URL.Host + t.path
	return t, nil
}

func connectGRPC(r Request) (*grpc.ClientConn, error) {
	security := insecure.NewCredentials()
	if r.secure() {
		config := r.tlsConfig("h2")
		config.ServerName = "" // gRPC takes it from the authority
		security = credentials.NewTLS(config)
	}
	// gRPC waits from a second to two minutes before it connects again, and fails
	// each call meanwhile, though the server may be back.
	reconnect := grpc.ConnectParams{
		Backoff:           backoff.Config{BaseDelay: brokenPause, Multiplier: 1, MaxDelay: brokenPause},
		MinConnectTimeout: max(r.Timeout, reflectionTimeout),
	}
	return grpc.NewClient("passthrough:///"+r.address(),
		grpc.WithTransportCredentials(security),
		grpc.WithAuthority(r.Header.get("Host")),
		grpc.WithNoProxy(),
		grpc.WithDisableRetry(),
		grpc.WithConnectParams(reconnect),
		grpc.WithUserAgent(cmp.Or(r.Header.get("User-Agent"), "whet")),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
	)
}

func (t *grpcTarget) String() string    { return t.name }
func (t *grpcTarget) notes() noteList   { return t.remarks }
func (t *grpcTarget) newCaller() caller { return t }
func (t *grpcTarget) hangUp()           {}
func (t *grpcTarget) close()            { t.conn.Close() }

func (t *grpcTarget) call(ctx context.Context, n int64, deadline time.Time) outcome {
	ctx, cancel := context.WithDeadline(metadata.NewOutgoingContext(ctx, t.metadata), deadline)
	defer cancel()
	err := t.exchange(ctx, n)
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

// exchange makes the nth call, and reads its stream to the end.
func (t *grpcTarget) exchange(ctx context.Context, n int64) error {
	if !t.stream.ClientStreams && !t.stream.ServerStreams {
		call := &unaryCall{message: inTurn(t.messages, n)}
		return t.conn.Invoke(ctx, t.path, call, nil, t.codec, grpc.PerRPCCredentials(call))
	}
	stream, err := t.conn.NewStream(ctx, &t.stream, t.path, t.codec)
	if err != nil {
		return err
	}
	stream.Context() // which is documented to rule out a repeat
	if t.stream.ClientStreams {
		go sendAll(stream, t.messages) // a server may not read on until its replies are taken
	} else if err := stream.SendMsg(inTurn(t.messages, n)); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if !t.stream.ServerStreams {
		return stream.RecvMsg(nil) // which waits for the status too
	}
	for err == nil {
		err = stream.RecvMsg(nil)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func sendAll(stream grpc.ClientStream, messages []mem.BufferSlice) {
	for _, message := range messages {
		if stream.SendMsg(message) != nil {
			return // RecvMsg gives the cause
		}
	}
	_ = stream.CloseSend() // always nil
}

// A unaryCall keeps gRPC from repeating it, which that does after a refusal even
// with retries disabled. gRPC opens a stream and then marshals the message, and asks
// for credentials whenever it opens a stream. So to ask after marshalling is to repeat.
// A stream of whet's own would be plainer, but costs a quarter more CPU.
type unaryCall struct {
	message    mem.BufferSlice
	marshalled bool
}

func (c *unaryCall) RequireTransportSecurity() bool { return false }

func (c *unaryCall) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	if c.marshalled {
		return nil, status.Error(codes.Unavailable, "the server refused the stream")
	}
	return nil, nil
}

// encodedCodec sends messages that were encoded once, and decodes no reply.
type encodedCodec struct{}

func (encodedCodec) Name() string                         { return "proto" }
func (encodedCodec) Unmarshal(mem.BufferSlice, any) error { return nil }

func (encodedCodec) Marshal(v any) (mem.BufferSlice, error) {
	if call, ok := v.(*unaryCall); ok {
		call.marshalled = true
		return call.message, nil
	}
	return v.(mem.BufferSlice), nil
}
