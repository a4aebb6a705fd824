// Package traffic makes tools of requests that were seen: in a live tab or a HAR file.
// It keeps their structure and none of their values.
package traffic

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"awr/internal/apitool"
	"awr/internal/apitool/lexicon"
	"awr/internal/base/live"
)

// A request that comes pollRepeats times within pollWindow is polling.
const (
	pollRepeats = 3
	pollWindow  = 2 * time.Minute
)

// Exchange is a request with its reply, whether a tab made it or a file tells of it.
type Exchange live.Exchange

// Analyse makes tools of a recording, and says in the warnings what it set aside.
func Analyse(exchanges []Exchange) *apitool.Source {
	a := newAnalysis()
	for _, exchange := range exchanges {
		s := a.read(exchange)
		if reason := s.noise(); reason != "" {
			a.aside[reason]++
		} else {
			a.keep(s)
		}
	}
	a.dropPolling()
	return a.source()
}

type analysis struct {
	values  values
	samples []*sample
	// aside counts requests by the reason that they make no tool.
	aside map[string]int
}

func newAnalysis() *analysis { return &analysis{values: values{}, aside: map[string]int{}} }

// read learns the values of every request, since one that is set aside may show what is personal.
func (a *analysis) read(exchange Exchange) *sample {
	s := newSample(exchange)
	a.values.learnSample(s)
	return s
}

func (a *analysis) keep(s *sample) {
	for _, one := range s.unbatched() {
		if one.readGraphQL() {
			a.samples = append(a.samples, one)
			one.graphQL.teach(a.values)
		} else {
			a.aside["GraphQL without a usable document"]++
		}
	}
}

const (
	trackerHosts = " google-analytics googletagmanager googlesyndication doubleclick scorecardresearch hotjar fullstory nr-data analytics telemetry "
	// These also have APIs of their own, which differ by having a credential.
	trackerVendors = " segment mixpanel amplitude sentry posthog plausible clarity heapanalytics datadoghq browser-intake-datadoghq bugsnag "
	beaconWords    = " collect beacon track telemetry analytics rum pixel envelope vitals pageview "
	assetEndings   = " .js .mjs .css .map .png .jpg .jpeg .gif .svg .ico .webp .avif .woff .woff2 .ttf .otf .wasm .mp4 .webm .m3u8 .webmanifest "
)

// noise names the reason to set a recorded request aside, if there is one.
func (s *sample) noise() string {
	if s.url == nil || s.url.Host == "" || s.url.Scheme != "http" && s.url.Scheme != "https" {
		return "unreadable"
	}
	isTracker := func(label string) bool {
		return lexicon.Among(trackerHosts, label) || lexicon.Among(trackerVendors, label) && s.Header.Get("Authorization") == "" && s.Header.Get("Cookie") == ""
	}
	isBeacon := func(segment string) bool { return lexicon.Among(beaconWords, segment) }
	reply, _ := s.reply.(map[string]any)
	_, isList := s.reply.([]any)
	saysLittle := len(reply) <= 1 && !isList && len(s.Reply) < 40
	isAsset := func(kind string) bool { return strings.Contains(strings.ToLower(s.ReplyType), kind) }
	switch {
	case saysLittle && (slices.ContainsFunc(strings.Split(s.url.Hostname(), "."), isTracker) || slices.ContainsFunc(strings.Split(s.url.Path, "/"), isBeacon)):
		return "analytics"
	case s.Method == http.MethodOptions:
		return "preflights"
	case s.Method == http.MethodGet && (lexicon.Among(assetEndings, strings.ToLower(path.Ext(s.url.Path))) ||
		s.reply == nil && slices.ContainsFunc([]string{"image/", "font/", "audio/", "video/", "css", "javascript"}, isAsset)):
		return "assets"
	case s.Status/100 == 3 && s.Status != http.StatusNotModified:
		return "redirects"
	case s.Status < 200 || s.Status >= 400:
		return "failures"
	}
	return ""
}

// dropPolling keeps one sample of each repeated request: the one with the fullest reply.
func (a *analysis) dropPolling() {
	repeats := map[string][]*sample{}
	for _, s := range a.samples {
		query := s.url.Query()
		maps.DeleteFunc(query, func(name string, _ []string) bool { return lexicon.Among(" _ t ts timestamp cb nocache since ", name) })
		key := s.Method + s.BaseURL + s.url.Path + "?" + query.Encode() + " " + s.Body
		repeats[key] = append(repeats[key], s)
	}
	dropped := map[*sample]bool{}
	for _, same := range repeats {
		if len(same) < pollRepeats || same[pollRepeats-1].Time.Sub(same[0].Time) > pollWindow {
			continue
		}
		same[0].reply = slices.MaxFunc(same, func(x, y *sample) int { return len(x.Reply) - len(y.Reply) }).reply
		for _, s := range same[1:] {
			dropped[s] = true
			a.aside["polling"]++
		}
	}
	a.samples = slices.DeleteFunc(a.samples, func(s *sample) bool { return dropped[s] })
}

func (a *analysis) source() *apitool.Source {
	source, byKey, names := &apitool.Source{}, map[string]*operation{}, apitool.NameSet{}
	var operations []*operation
	for _, s := range a.samples {
		s.route = a.values.route(s.url)
		key := s.Method + " " + s.BaseURL + s.route.shape
		if s.graphQL != nil {
			s.graphQL.strip(a.values)
			key += " " + s.graphQL.Document
		}
		if byKey[key] == nil {
			byKey[key] = &operation{values: a.values}
			operations = append(operations, byKey[key])
		}
		s.operation = byKey[key]
		s.operation.samples = append(s.operation.samples, s)
	}
	for _, o := range operations {
		o.build(source)
		o.tool.Name = names.Claim(o.tool.Name)
		if g := o.samples[0].graphQL; g != nil && g.guessed {
			source.Warnings = append(source.Warnings, o.tool.Name+" had literals, and the GraphQL types of their variables are guessed.")
		}
		source.Tools = append(source.Tools, o.tool)
	}
	a.link()
	var counts []string
	for _, reason := range slices.Sorted(maps.Keys(a.aside)) {
		counts = append(counts, fmt.Sprintf("%s %d", reason, a.aside[reason]))
	}
	if len(counts) > 0 {
		source.Warnings = append(source.Warnings, "Requests set aside: "+strings.Join(counts, ", ")+".")
	}
	return source
}
