package agent

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Config says where profiles go, and how they are labelled. Only Server is required.
type Config struct {
	// Server is the address of whet serve, such as "http://localhost:4040".
	Server string
	// Token is the server's ingest token. The default is the password in Server,
	// or else $WHET_INGEST_TOKEN.
	Token string
	// TLS is for a private certificate authority, or a client certificate.
	TLS *tls.Config

	// Service names the program. The default is the name of its binary.
	Service string
	// Version tells builds apart. The default is Labels["version"], or else the
	// module's version or the commit that the go command recorded.
	Version string
	// Labels tell deployments apart, such as by zone. Instances with the same
	// service, version and labels share turns, so a label should not be unique to one.
	Labels map[string]string
	// Instance names this process. The default is its host's name and its id.
	Instance string

	// Mutex and Block add those profiles. They are sampled only during turns,
	// unless the program has switched them on itself.
	Mutex, Block bool
	// NoForcedGC keeps the agent from starting a collection at each end of a
	// turn, which it otherwise does while the heap is small enough for that to be cheap.
	NoForcedGC bool

	// StopTimeout is the longest that Stop waits. The default is 5 seconds.
	StopTimeout time.Duration
	// Logger is told of faults. With none, the agent is silent.
	Logger *slog.Logger
}

func (c Config) withDefaults() (Config, error) {
	u, err := url.Parse(c.Server)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		// It is not quoted, as it may hold a password.
		return c, errors.New("set Config.Server to a URL such as http://localhost:4040")
	}
	if strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") { // The user's name would be taken for the host.
		return c, errors.New("percent-encode the special characters in the password of Config.Server")
	}
	if _, hasPassword := u.User.Password(); c.Token == "" && !hasPassword {
		// The variable may hold several, as the server's does while one replaces another.
		c.Token = firstOf(strings.Fields(os.Getenv("WHET_INGEST_TOKEN"))...)
	}
	c.Token = strings.TrimSpace(c.Token)
	if strings.ContainsFunc(c.Token, unicode.IsControl) {
		return c, errors.New("the token has a control character; check what was pasted")
	}
	c.Service = firstOf(c.Service, programName())
	c.Instance = firstOf(c.Instance, processName())
	if c.StopTimeout <= 0 {
		c.StopTimeout = 5 * time.Second
	}
	labels := map[string]string{}
	for key, value := range c.Labels {
		if key == "" {
			return c, fmt.Errorf("the label with the value %q needs a name", value)
		}
		labels[key] = value
	}
	info, _ := debug.ReadBuildInfo()
	labels["version"] = firstOf(c.Version, labels["version"], buildVersion(info))
	c.Labels = labels
	return c, nil
}

func firstOf(choices ...string) string {
	for _, choice := range choices {
		if choice != "" {
			return choice
		}
	}
	return ""
}

func programName() string {
	path, err := os.Executable()
	if err != nil {
		return "unknown"
	}
	return strings.TrimSuffix(filepath.Base(path), ".exe")
}

func processName() string {
	host, _ := os.Hostname() // The id alone will do.
	return host + ":" + strconv.Itoa(os.Getpid())
}

// buildVersion returns "" for a binary that records neither version nor commit.
func buildVersion(info *debug.BuildInfo) string {
	if info == nil {
		return ""
	}
	if version := info.Main.Version; version != "" && version != "(devel)" {
		return version
	}
	var commit, dirty string
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = setting.Value[:min(len(setting.Value), 12)]
		case setting.Key == "vcs.modified" && setting.Value == "true":
			dirty = "+dirty"
		}
	}
	if commit == "" {
		return ""
	}
	return commit + dirty
}
