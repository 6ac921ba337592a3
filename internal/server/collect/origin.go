package collect

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/whet/whet/internal/server/store"
)

// Limits on what a profile is said to be of, which is kept for each series and shown on the page.
const (
	maxLabels     = 32
	maxNameBytes  = 256 // of a service, an instance or a label's name
	maxValueBytes = 1024
)

const (
	labelPrefix = "label."

	// In Pyroscope's protocol this label names the service, and the name before the
	// braces is then that of one of its programs.
	serviceLabel = "service_name"
	appLabel     = "app_name"
)

// An Origin is the process that a profile is of.
type Origin struct {
	Service  string
	Labels   map[string]string // the version among them; none is empty
	Instance string
}

// deployment is the same for the instances that share turns.
func (o Origin) deployment() string {
	o.Instance = ""
	return o.params().Encode()
}

// params is the inverse of originOf.
func (o Origin) params() url.Values {
	params := url.Values{"service": {o.Service}, "instance": {o.Instance}}
	for key, value := range o.Labels {
		params.Set(labelPrefix+key, value)
	}
	return params
}

// originOf reads Pyroscope's parameter name, and then our own, which can hold any text.
func originOf(params url.Values) (Origin, error) {
	o, err := parseName(params.Get("name"))
	if err != nil {
		return o, invalid("name: %w", err)
	}
	o.Service, o.Instance = cmp.Or(params.Get("service"), o.Service), cmp.Or(params.Get("instance"), o.Instance)
	for param := range params {
		if key, ok := strings.CutPrefix(param, labelPrefix); ok {
			o.Labels[key] = params.Get(param)
		}
	}
	maps.DeleteFunc(o.Labels, func(_, value string) bool { return value == "" })
	if o.Service == "" {
		o.Service = o.Labels[serviceLabel]
		delete(o.Labels, serviceLabel)
	}
	if o.Service == "" {
		return o, invalid("no service is named; add name=SERVICE to the URL")
	}
	if err := o.check(); err != nil {
		return o, invalid("%w", err)
	}
	return o, nil
}

func (o Origin) check() error {
	if len(o.Labels) > maxLabels {
		return fmt.Errorf("%d labels are over the limit of %d", len(o.Labels), maxLabels)
	}
	err := cmp.Or(checkText("the service", o.Service, maxNameBytes),
		checkText("the instance", o.Instance, maxNameBytes))
	for key, value := range o.Labels {
		if key == "" || strings.Contains(key, "=") {
			return fmt.Errorf("%.40q can't name a label, as it is empty or has an =", key)
		}
		err = cmp.Or(err, checkText("a label's name", key, maxNameBytes),
			checkText("a label's value", value, maxValueBytes))
	}
	return err
}

func checkText(what, text string, limit int) error {
	switch {
	case len(text) > limit:
		return fmt.Errorf("%s, %.40q..., is over the limit of %d bytes", what, text, limit)
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		return fmt.Errorf("%s, %.40q, must be UTF-8 with no control characters", what, text)
	}
	return nil
}

// parseName reads Pyroscope's form, such as shop.cpu{version=4,zone=a}.
func parseName(name string) (o Origin, err error) {
	service, list, hasLabels := strings.Cut(strings.TrimSpace(name), "{")
	list, closed := strings.CutSuffix(list, "}")
	if hasLabels && !closed {
		return o, errors.New("its labels lack the closing brace; write SERVICE{KEY=VALUE,KEY=VALUE}")
	}
	labels, err := parseLabels(list)
	if err != nil {
		return o, err
	}
	service, _ = cutTypeSuffix(strings.TrimSpace(service))
	o = Origin{cmp.Or(labels[serviceLabel], service), labels, cmp.Or(labels["__session_id__"], labels["instance"])}
	if service != o.Service {
		labels[appLabel] = cmp.Or(labels[appLabel], service)
	}
	for _, alias := range []string{"service_version", "service_git_ref"} {
		if labels[store.VersionLabel] == "" {
			labels[store.VersionLabel], labels[alias] = labels[alias], ""
		}
	}
	// These describe the client, and would only split one series into many.
	maps.DeleteFunc(labels, func(key, value string) bool {
		isInternal := strings.HasPrefix(key, "__") || strings.HasPrefix(key, "otel.scope.")
		return value == "" || isInternal || key == serviceLabel
	})
	return o, nil
}

// parseLabels takes a comma that no KEY= follows as part of a value, since clients escape nothing.
func parseLabels(list string) (map[string]string, error) {
	labels := map[string]string{}
	for list = strings.Trim(list, ", "); list != ""; {
		key, rest, ok := strings.Cut(list, "=")
		key = strings.TrimSpace(key)
		if !ok || key == "" || strings.Contains(key, ",") {
			return nil, fmt.Errorf("the label %.40q is not KEY=VALUE", list)
		}
		end := endOfValue(rest)
		labels[key], list = unquote(strings.TrimSpace(rest[:end])), strings.TrimPrefix(rest[end:], ",")
	}
	return labels, nil
}

func endOfValue(text string) int {
	comma := -1
	for i := range len(text) {
		if text[i] == ',' {
			comma = i
		} else if text[i] == '=' && comma >= 0 {
			return comma
		}
	}
	return len(text)
}

func unquote(value string) string {
	if len(value) >= 2 && value[0] == '"' && value[len(value)-1] == '"' {
		return value[1 : len(value)-1]
	}
	return value
}

// cutTypeSuffix parts a name such as shop.cpu, as older clients send it.
func cutTypeSuffix(name string) (service, profileType string) {
	if dot := strings.LastIndexByte(name, '.'); dot > 0 {
		switch suffix := name[dot+1:]; suffix {
		case "cpu", "alloc_objects", "alloc_space", "inuse_objects", "inuse_space", "goroutines",
			"mutex_count", "mutex_duration", "block_count", "block_duration":
			return name[:dot], suffix
		}
	}
	return name, ""
}
