package load

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/reflection/grpc_reflection_v1alpha"
	"google.golang.org/grpc/status"
)

// A checker ends its stream, and echoes credentials.
type checker struct{ *health.Server }

func (checker) Watch(_ *grpc_health_v1.HealthCheckRequest, stream grpc_health_v1.Health_WatchServer) error {
	return stream.Send(&grpc_health_v1.HealthCheckResponse{})
}

func (checker) List(ctx context.Context, _ *grpc_health_v1.HealthListRequest) (*grpc_health_v1.HealthListResponse, error) {
	return nil, status.Errorf(codes.Unauthenticated, "not %s", metadata.ValueFromIncomingContext(ctx, "authorization"))
}

func serveGRPC(t *testing.T, addReflection func(*grpc.Server), options ...grpc.ServerOption) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer(options...)
	grpc_health_v1.RegisterHealthServer(server, checker{health.NewServer()})
	addReflection(server)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return "grpc://" + listener.Addr().String()
}

func reflectV1(s *grpc.Server) { reflection.RegisterV1(s) }

func reflectV1Alpha(s *grpc.Server) {
	grpc_reflection_v1alpha.RegisterServerReflectionServer(s, reflection.NewServer(reflection.ServerOptions{Services: s}))
}

func TestGRPCCallsByEitherVersionOfReflection(t *testing.T) {
	for _, version := range []func(*grpc.Server){reflectV1, reflectV1Alpha} {
		address := serveGRPC(t, version)
		r := sendSix(t, request(t, address+"/grpc.health.v1.Health/Check", "\uFEFF{}", `{"service": "absent"}`))
		if r.Statuses["OK"] != 3 || r.Errors[0] != (Failure{"NotFound", 3, "unknown service"}) {
			t.Errorf("unary: %v, %v", r.Statuses, r.Errors)
		}
		if r := sendSix(t, request(t, address+"/Watch")); r.Statuses["OK"] != 6 {
			t.Errorf("stream: %v", r.Errors)
		}
	}
}

func TestGRPCMetadataIsSentButNotShown(t *testing.T) {
	req := request(t, serveGRPC(t, reflectV1)+"/Health.List")
	req.Header = Header{{"Authorization", "Key sesame"}}
	if r := sendSix(t, req); r.Errors[0].Example != "not [Key xxxxx]" {
		t.Errorf("got %v", r.Errors)
	}
}

func TestGRPCMistakesSayWhatWouldWork(t *testing.T) {
	address := serveGRPC(t, reflectV1)
	for want, req := range map[string]Request{
		"no method is named":                      request(t, address),
		"/grpc.health.v1.Health/Check  {service}": request(t, address+"/Nope"),
		"it takes {service}":                      request(t, address+"/Check", `{"servce": ""}`),
		"reflection.Register":                     request(t, serveGRPC(t, func(*grpc.Server) {})+"/Check"),
	} {
		if _, err := Run(t.Context(), req, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestGRPCOverTLS(t *testing.T) {
	inner := grpc.NewServer()
	grpc_health_v1.RegisterHealthServer(inner, health.NewServer())
	reflectV1(inner)
	server := httptest.NewUnstartedServer(inner)
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	req := request(t, "grpcs://"+server.Listener.Addr().String()+"/Check")
	req.TLS = server.Client().Transport.(*http.Transport).TLSClientConfig
	if r := sendSix(t, req); r.Statuses["OK"] != 6 {
		t.Errorf("got %v", r.Errors)
	}
	req.TLS = nil
	if _, err := Run(t.Context(), req, Options{}); err == nil || !strings.Contains(err.Error(), "--cacert") {
		t.Errorf("with an unknown authority: %v", err)
	}
}

func TestAClientStreamSendsAllTheBodies(t *testing.T) {
	count := func(_ any, stream grpc.ServerStream) error {
		n := 0
		for stream.RecvMsg(&grpc_health_v1.HealthCheckRequest{}) == nil {
			n++
		}
		return status.Errorf(codes.Aborted, "after %d", n)
	}
	address := serveGRPC(t, func(s *grpc.Server) {
		reflectV1(s)
		s.RegisterService(&grpc.ServiceDesc{ServiceName: "Counter", Streams: []grpc.StreamDesc{{StreamName: "Count", Handler: count, ClientStreams: true}}}, nil)
	})
	opened, err := open(t.Context(), request(t, address+"/Check", "{}", "{}", "{}"))
	if err != nil {
		t.Fatal(err)
	}
	defer opened.close()
	target := opened.(*grpcTarget)
	target.path, target.stream.ClientStreams = "/Counter/Count", true // which reflection can't describe
	if o := target.call(t.Context(), 0, time.Now().Add(time.Minute)); o.err == nil || o.err.Error() != "after 3" {
		t.Errorf("got %+v", o)
	}
}

func TestGRPCMetadataArrivesAsTyped(t *testing.T) {
	echo := grpc.UnaryInterceptor(func(ctx context.Context, _ any, _ *grpc.UnaryServerInfo, _ grpc.UnaryHandler) (any, error) {
		md, _ := metadata.FromIncomingContext(ctx)
		return nil, status.Errorf(codes.Aborted, "%x %s %.4s", md["trace-bin"], md["tag"], md["user-agent"])
	})
	req := request(t, serveGRPC(t, reflectV1, echo)+"/Check")
	req.Header = Header{{"Trace-Bin", "AAH+/w=="}, {"trace-bin", "AAH-_w"}, {"tag", "b"}, {"Tag", "a"}, {"User-Agent", "mine"}}
	if r := sendSix(t, req); r.Errors[0].Example != "[0001feff 0001feff] [b a] [mine]" || !noted(r, "user-agent") {
		t.Errorf("got %v and notes %q", r.Errors, r.Notes)
	}
	for _, f := range []Field{{"trace-bin", "not base64!"}, {"grpc-timeout", "1S"}, {"Content-Type", "text/plain"}, {"Connection", "close"}, {"name", "é"}} {
		req.Header = Header{f}
		if _, err := Run(t.Context(), req, Options{}); err == nil || !strings.Contains(err.Error(), "--header "+f.Name) {
			t.Errorf("%v: got %v", f, err)
		}
	}
}

// A slowCodec lets a refusal come between a call's headers and its message.
type slowCodec struct{ encodedCodec }

func (c slowCodec) Marshal(v any) (mem.BufferSlice, error) {
	time.Sleep(5 * time.Millisecond)
	return c.encodedCodec.Marshal(v)
}

func TestARefusedGRPCCallFailsAndIsNotRepeated(t *testing.T) {
	for _, stream := range []grpc.StreamDesc{{}, {ServerStreams: true}, {ClientStreams: true}} {
		for name, refuse := range refusals {
			address, streams := serveFrames(t, refuse)
			conn, err := connectGRPC(request(t, fmt.Sprint("grpc://", address)))
			if err != nil {
				t.Fatal(err)
			}
			target := &grpcTarget{conn: conn, codec: grpc.ForceCodecV2(slowCodec{}), method: method{"/S/M", stream, []mem.BufferSlice{nil}}}
			o := target.call(t.Context(), 0, time.Now().Add(time.Minute))
			if target.close(); o.failure == "" || streams.Load() != 1 {
				t.Errorf("%s, %+v: %d streams, and %+v", name, stream, streams.Load(), o)
			}
		}
	}
}
