package collect

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"math"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/server/store"
	"github.com/whet/whet/internal/server/store/storetest"
)

func (s *server) expect(sel store.Selection, want map[string]float64) store.Coverage {
	s.t.Helper()
	got, coverage := s.costs(sel)
	if !maps.Equal(got, want) {
		s.t.Errorf("%+v: got %v, want %v", sel, got, want)
	}
	return coverage
}

func compress(data []byte) []byte {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func TestARetryCountsOnceHoweverItIsWrappedOrTimed(t *testing.T) {
	s, data := serve(t, storetest.Place(t), Options{}), cpuProfile()
	const window = "&from=1700000000&until=1700000010"
	replies := s.upload("name=shop.cpu{version=4}&format=pprof"+window, data) +
		s.uploadForm("name=shop{service_version=4}&from=1700000000000&until=1700000010000000", "profile", string(data)) +
		s.uploadForm("service=shop&label.version=4&from=1700000000000000000&until=2023-11-14T22:13:30Z", "profile", string(data)) +
		s.upload("name=shop{service_git_ref=4}"+window, compress(data), "Content-Encoding", "gzip")
	if strings.Count(replies, `"duplicate":true`) != 3 {
		t.Errorf("the replies are %s", replies)
	}
	s.upload("name=shop{version=4,__session_id__=another}"+window, data)
	s.upload("name=shop{version=4}&from=1700000010&until=1700000020", data)
	sel := store.Selection{Service: "shop", Labels: map[string]string{"version": "4"}, From: time.Unix(1700000000, 0), To: time.Unix(1700000011, 0)}
	if coverage := s.expect(sel, map[string]float64{"f": 21}); coverage.Seconds != 30 {
		t.Errorf("the coverage is %+v", coverage)
	}

	s.upload("name=untimed", data)
	s.upload("name=untimed", data)
	s.expect(store.Selection{Service: "untimed"}, map[string]float64{"f": 7})
}

func TestCountersAreTakenSinceThePreviousProfileUnlessTheyFell(t *testing.T) {
	s := serve(t, storetest.Place(t), Options{})
	prev := string(gzipped(heapTypes, values{"f": {100, 50}}))
	s.uploadForm("name=steady", "prev_profile", prev, "profile", string(gzipped(heapTypes, values{"f": {130, 40}, "g": {5, 5}})))
	s.expect(store.Selection{Service: "steady", Sample: "alloc_space"}, map[string]float64{"f": 30, "g": 5})
	s.expect(store.Selection{Service: "steady", Sample: "inuse_space"}, map[string]float64{"f": 40, "g": 5})
	s.uploadForm("name=restarted", "prev_profile", prev, "profile", string(gzipped(heapTypes, values{"f": {20, 10}})))
	s.expect(store.Selection{Service: "restarted", Sample: "alloc_space"}, map[string]float64{"f": 20})
}

func TestWhatVariesWithinOneProcessIsNoRestart(t *testing.T) {
	s := serve(t, storetest.Place(t), Options{})
	prev := string(gzipped(heapTypes, values{"f": {4000, 1}}))
	for service, edit := range map[string]func(*profile.Profile){
		"line-directive": func(p *profile.Profile) { p.Function[0].Filename, p.Function[0].StartLine = "other.y", 9 },
		"recompiled":     func(p *profile.Profile) { p.Location[0].Address = 0x1000 },
		"replaced-on-disk": func(p *profile.Profile) {
			p.Mapping = []*profile.Mapping{{ID: 1, File: "app", BuildID: "new"}}
			p.Location[0].Mapping = p.Mapping[0]
		},
	} {
		s.uploadForm("name="+service, "prev_profile", prev, "profile", string(gzipped(heapTypes, values{"f": {4004, 1}}, edit)))
		s.expect(store.Selection{Service: service, Sample: "alloc_space"}, map[string]float64{"f": 4})
	}
}

// The runtime scales all that it ever recorded by the rate of the moment.
func TestANewSamplingRateIsNeitherAGainNorARestart(t *testing.T) {
	const size, types = 64, "alloc_objects count alloc_space bytes inuse_objects count inuse_space bytes"
	heap := func(recorded float64, rate int64) string {
		if rate > 1 {
			recorded /= 1 - math.Exp(-size/float64(rate))
		}
		return string(gzipped(types, values{"f": {int64(recorded), int64(recorded * size), 0, 0}}, func(p *profile.Profile) {
			p.PeriodType, p.Period = &profile.ValueType{Type: "space", Unit: "bytes"}, rate
			p.Sample[0].NumLabel = map[string][]int64{"bytes": {size}}
		}))
	}
	s := serve(t, storetest.Place(t), Options{})
	s.uploadForm("name=shop", "prev_profile", heap(100, 512<<10), "profile", heap(103, 1))
	s.expect(store.Selection{Service: "shop", Sample: "alloc_objects"}, map[string]float64{"f": 3})
}

func TestAnUploadIsFiledUnderItsServiceNameLabelLessItsDroppedFrames(t *testing.T) {
	s := serve(t, storetest.Place(t), Options{})
	data := gzipped(cpuTypes, values{"f": {1}, "malloc": {2}}, func(p *profile.Profile) {
		p.DropFrames, p.Sample[1].Location = "malloc", []*profile.Location{p.Location[1], p.Location[0]}
	})
	s.upload("name=worker.cpu{service_name=shop}", data)
	s.expect(store.Selection{Service: "shop", Labels: labels{"app_name": "worker"}}, map[string]float64{"f": 3})
	s.upload("label.service_name=till", data)
	s.expect(store.Selection{Service: "till"}, map[string]float64{"f": 3})
}

func TestALaggingHeapProfileIsScaledToTheExactTotal(t *testing.T) {
	s := serve(t, storetest.Place(t), Options{})
	prev := string(gzipped(heapTypes, values{"f": {100, 50}}))
	now := string(gzipped(heapTypes, values{"f": {130, 40}, "g": {10, 0}, "runtime/pprof.profileWriter": {900, 0}}))
	s.uploadForm("service=moved&alloc_space=4000&work=10", "prev_profile", prev, "profile", now)
	s.expect(store.Selection{Service: "moved", Sample: "alloc_space", Mode: store.PerRequest}, map[string]float64{"f": 300, "g": 100})
	s.expect(store.Selection{Service: "moved", Sample: "inuse_space"}, map[string]float64{"f": 40})

	s.uploadForm("service=still&gauges=only", "profile", prev)
	s.uploadForm("service=still&alloc_space=4000&from=100&until=110", "prev_profile", prev, "profile", prev)
	if coverage := s.expect(store.Selection{Service: "still", Sample: "alloc_space"}, map[string]float64{unattributed: 4000}); coverage.Profiles != 1 {
		t.Errorf("gauges count as a profile of allocations: %+v", coverage)
	}
}

func TestMutexAndBlockAreToldApartByWhatTheClientSays(t *testing.T) {
	s, data := serve(t, storetest.Place(t), Options{}), string(gzipped(waitTypes, values{"f": {1}}))
	s.uploadForm("name=a", "profile", data, "sample_type_config", `{"delay": {"display-name": "mutex_duration"}}`)
	s.uploadForm("name=b.mutex_count{}", "profile", data)
	s.uploadForm("name=c&kind=mutex", "profile", data)
	s.uploadForm("name=d", "profile", data)
	for service, want := range map[string]prof.Kind{"a": prof.Mutex, "b": prof.Mutex, "c": prof.Mutex, "d": prof.Block} {
		p, _, err := s.store.Profile(t.Context(), store.Selection{Service: service})
		if must(t, err); p.Kind() != want {
			t.Errorf("%s is of the kind %q", service, p.Kind())
		}
	}
}

func TestBadUploadsGetAClearStatusAndStoreNothing(t *testing.T) {
	s, good := serve(t, storetest.Place(t), Options{}), cpuProfile()
	var manyLabels string
	for i := range maxLabels + 1 {
		manyLabels += fmt.Sprintf("&label.%d=x", i)
	}
	huge := compress(make([]byte, prof.MaxUploadSize+1))
	inForm := func(parts ...string) ([]byte, []string) {
		body, contentType := form(parts...)
		return body, []string{"Content-Type", contentType}
	}
	refused := func(status int, reason, query string, body []byte, headers ...string) {
		t.Helper()
		if got, reply := s.request(http.MethodPost, "/ingest?"+query, body, headers...); got != status || !strings.Contains(reply, reason) {
			t.Errorf("%.60s: got %d %q, want %d %q", query, got, reply, status, reason)
		}
	}
	refused(400, "no service", "", good)
	refused(400, "closing brace", "name=a{b=c", good)
	refused(400, "percent-encode", "name=a{b=100%}", good)
	refused(400, "limit of 32", "name=a"+manyLabels, good)
	refused(400, "limit of 1024 bytes", "name=a&label.b="+strings.Repeat("x", 1025), good)
	refused(400, "control characters", "name=a%00", good)
	refused(400, "not a time", "name=a&from=yesterday", good)
	refused(400, "before from", "name=a&from=20&until=10", good)
	refused(400, "2200", "name=a&from=99999999999", good)
	refused(400, "must be a count", "name=a&work=-1", good)
	refused(400, "work must be from", "name=a&work=9223372036854775807", good)
	refused(400, "not a pprof profile", "name=a", gzipped("", nil))
	refused(400, "not of the kind", "name=a&kind=mutex", good)
	refused(400, "leaves nothing", "name=a&gauges=only", good)
	refused(400, "a comparison", "name=a", gzipped(cpuTypes, values{"f": {-7}}, func(p *profile.Profile) {
		p.Sample[0].Label = map[string][]string{"pprof::base": {"true"}}
	}))
	refused(400, "empty", "name=a", nil)
	refused(400, "not a pprof profile", "name=a", []byte("main;f 10\n"))
	refused(400, "profile: ", "name=a", good[:len(good)/2])
	refused(400, "multipart", "name=a", good, "Content-Type", "multipart/form-data; boundary=x")
	refused(415, "send pprof", "name=a&format=jfr", good)
	refused(415, "send gzip", "name=a", good, "Content-Encoding", "br")
	refused(413, "32 MiB", "name=a", huge)
	refused(413, "32 MiB", "name=a", append(huge, compress(nil)...)) // whose trailer states no size
	refused(413, "16 MiB", "name=a", huge, "Content-Encoding", "gzip")
	refused(413, "16 MiB", "name=a", make([]byte, maxBody+1), "Expect", "100-continue")
	for reason, parts := range map[string][]string{
		"no part named": {"file", string(good)},
		"two parts":     {"profile", string(good), "profile", string(good)},
		"JSON object":   {"profile", string(good), "sample_type_config", "["},
		"cumulative":    {"profile", string(good), "sample_type_config", `{"cpu": {"cumulative": true}}`},
		"swap them": {
			"profile", string(gzipped(heapTypes, values{"f": {1, 1}}, taken(time.Now(), 0))),
			"prev_profile", string(gzipped(heapTypes, values{"f": {9, 1}}, taken(time.Now().Add(time.Minute), 0))),
		},
		"prev_profile": {"profile", string(gzipped(heapTypes, nil)), "prev_profile", string(good)},
	} {
		body, headers := inForm(parts...)
		refused(400, reason, "name=a", body, headers...)
	}
	if services, err := s.store.Services(t.Context()); err != nil || len(services) > 0 {
		t.Errorf("stored %v, %v", services, err)
	}
	if log := s.logText.String(); strings.Count(log, "with 400") != maxRepeats || !strings.Contains(log, "with 413") {
		t.Errorf("one kind of refusal must neither fill the log nor hide another:\n%s", log)
	}
}

func TestALargeProfileIsTakenAmongManySmallOnes(t *testing.T) {
	s, large := serve(t, storetest.Place(t), Options{}), values{}
	for i := range 2000 {
		large[fmt.Sprintf("%01000d", i)] = []int64{1}
	}
	var uploads sync.WaitGroup
	uploads.Go(func() { s.upload("name=large", gzipped(cpuTypes, large)) })
	for i := range 4 * smallLanes {
		uploads.Go(func() { s.upload(fmt.Sprint("name=small&from=", i+1), cpuProfile()) })
	}
	uploads.Wait()
	s.expect(store.Selection{Service: "small"}, map[string]float64{"f": 7 * 4 * smallLanes})
	if costs, _ := s.costs(store.Selection{Service: "large"}); len(costs) != len(large) {
		t.Errorf("the large profile has %d functions", len(costs))
	}
}

// beginUpload sends only the headers, and returns once the server waits for the body.
func (s *server) beginUpload(length int) (net.Conn, *bufio.Reader) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	must(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	fmt.Fprintf(conn, "POST /ingest?name=slow HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", length)
	replies := bufio.NewReader(conn)
	_, err = io.ReadFull(replies, make([]byte, len("HTTP/1.1 100 Continue\r\n\r\n")))
	must(s.t, err)
	return conn, replies
}

func TestSlowClientsHoldUpNobodyAndLeaveNothing(t *testing.T) {
	place, temp := storetest.Place(t), t.TempDir()
	t.Setenv("TMPDIR", temp)
	s := serve(t, place, Options{})
	var slow []net.Conn
	for range spoolMemory/smallSize + 2*smallLanes {
		conn, _ := s.beginUpload(smallSize)
		slow = append(slow, conn)
	}
	s.upload("name=quick", cpuProfile())
	for _, conn := range slow {
		conn.Close()
	}
	s.stop()
	if left, _ := os.ReadDir(temp); len(left) > 0 || !s.spool.memory.TryAcquire(spoolMemory) || !s.spool.disk.TryAcquire(spoolDisk) {
		t.Errorf("the spool is not empty; files: %v", left)
	}
}

func TestStoppingFinishesAnUploadUnderWay(t *testing.T) {
	s, data := serve(t, storetest.Place(t), Options{}), cpuProfile()
	conn, replies := s.beginUpload(len(data))
	go s.stop()
	eventually(t, func() bool { status, _ := s.request(http.MethodGet, "/healthz", nil); return status == 0 })
	_, err := conn.Write(data)
	must(t, err)
	if line, err := replies.ReadString('\n'); !strings.Contains(line, "200 OK") {
		t.Errorf("the reply is %q, %v", line, err)
	}
	s.expect(store.Selection{Service: "slow"}, map[string]float64{"f": 7})
}

func TestEachTokenOpensOnlyItsOwnPaths(t *testing.T) {
	s := serve(t, storetest.Place(t), Options{Tokens: Tokens{Ingest: []string{"in-secret", "new-secret"}, Read: []string{"read-secret"}}})
	basic := func(text string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(text)) }
	for authorization, opens := range map[string]string{
		"": "", "Bearer ": "", "Bearer in-secre": "", basic("in-secret:"): "",
		"Bearer in-secret": "POST", "bearer new-secret": "POST", basic("anyone:in-secret"): "POST",
		"Bearer read-secret": "GET", basic(":read-secret"): "GET",
	} {
		for _, route := range []string{"POST /ingest?name=a", "POST /api/v1/turn?service=a", "GET /metrics", "GET /api/v1/top", "GET /", "GET /healthz"} {
			method, path, _ := strings.Cut(route, " ")
			status, reply := s.request(method, path, cpuProfile(), "Authorization", authorization)
			if want := method == opens || path == "/healthz"; (status != http.StatusUnauthorized) != want || strings.Contains(reply, "secret") {
				t.Errorf("%s with %q: %d %s", route, authorization, status, reply)
			}
		}
	}
	if log := s.logText.String(); !strings.Contains(log, "needs the ingest token") || strings.Contains(log, "secre") {
		t.Errorf("the log must tell of refused uploads, and of no token:\n%s", log)
	}
}

func TestMetricsCountWhatHappened(t *testing.T) {
	s := serve(t, storetest.Place(t), Options{})
	s.upload("name=a", cpuProfile())
	s.upload("name=a", cpuProfile())
	for _, path := range []string{"/ingest", "/api/v1/turn?service=a&instance=1", "/api/v1/turn?service=a&instance=2", "/api/v1/turn?service=a&label.zone=b"} {
		s.request(http.MethodPost, path, nil)
	}
	_, text := s.request(http.MethodGet, "/metrics", nil)
	for _, line := range []string{
		"whet_store_up 1", `whet_profiles_total{result="stored"} 1`, `whet_profiles_total{result="duplicate"} 1`, `whet_profiles_total{result="refused"} 1`,
		`whet_turns_total{result="granted"} 2`, `whet_turns_total{result="refused"} 1`, `whet_ingest_duration_seconds_bucket{le="+Inf"} 2`, "whet_profiles_waiting 0",
	} {
		if !strings.Contains(text, "\n"+line+"\n") {
			t.Errorf("no %s in:\n%s", line, text)
		}
	}
}

func TestWhoeverTakesATurnIsNotInItsWaitsOrGoroutines(t *testing.T) {
	const agent = "example.com/whet/agent.(*Agent)."
	s := serve(t, storetest.Place(t), Options{})
	functions := values{agent + "guard": {900}, "net/http/pprof.Profile": {900}, agent + "Middleware.func1": {3}}
	for kind, types := range map[string]string{"block": waitTypes, "mutex": waitTypes, "goroutine": "goroutine count"} {
		s.upload("turns=true&service="+kind+"&kind="+kind, gzipped(types, functions))
		s.expect(store.Selection{Service: kind}, map[string]float64{agent + "Middleware.func1": 3})
	}
}
