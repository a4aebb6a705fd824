package importers

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"awr/internal/apitool"
	"awr/internal/base/guard"
	"awr/internal/base/web"
	"awr/internal/base/weburl"
	"awr/output"
)

const (
	fetchTimeout = time.Minute
	mostHops     = 10
)

// FromURL imports the description at an address, or else the GraphQL endpoint or MCP server there.
func FromURL(ctx context.Context, address string, options Options) (*apitool.Source, error) {
	if err := options.normalise(); err != nil {
		return nil, err
	}
	address, _ = weburl.FromTyped(address)
	location, err := url.Parse(address)
	if err != nil || !isWeb(location) {
		return nil, output.Usage.Errorf("the source is not an http or https address")
	}
	source, err := probe(ctx, location, options)
	if err != nil || source.MCP != nil {
		return source, err
	}
	if source.ID = bare(location); location.RawQuery != "" {
		// The title tells apart descriptions whose addresses differ only in a query's values.
		source.ID += "?" + strings.Join(slices.Sorted(maps.Keys(location.Query())), "&") + "#" + source.Title
	}
	return source, nil
}

// probe tries each thing that an address may be.
func probe(ctx context.Context, location *url.URL, options Options) (*apitool.Source, error) {
	data, final, failure := download(ctx, options.Guard, location, options.Header, nil)
	if failure == nil {
		found := options
		if !sameOrigin(final, location) {
			found.Header = nil
		}
		source, err := fromBytes(ctx, bare(location), final, data, found)
		if err == nil || errors.Is(err, output.TooLarge) || namesItsFormat(data) {
			return source, err
		}
		failure = err
	} else if !errors.Is(failure, output.HTTPStatus) {
		return nil, failure
	}

	query, _ := json.Marshal(object{"query": introspectionQuery()}) // A string always encodes.
	data, _, err := download(ctx, options.Guard, location, options.Header, query)
	var reply struct{ Data, Errors *ignored }
	if err == nil && json.Unmarshal(data, &reply) == nil && (reply.Data != nil || reply.Errors != nil) {
		if err := checkSize(data); err != nil {
			return nil, err
		}
		source, err := fromIntrospection(ctx, data, cmp.Or(apitool.Rebased(bare(location), options.BaseURL), bare(location)))
		if err == nil && location.RawQuery != "" && options.BaseURL == "" {
			source.Warnings = append(source.Warnings, "The endpoint's query may hold a secret, so calls go without it.")
		}
		return source, err
	}

	source, mcpErr := FromMCP(ctx, apitool.MCPServer{URL: location.String()}, options)
	if mcpErr == nil || ctx.Err() != nil {
		return source, mcpErr
	}
	return nil, output.KindOf(failure).Errorf("%w", failure).
		WithHint("It did not answer as a GraphQL endpoint or an MCP server either. If it needs a login, add %s 'Authorization: ...'.", output.Setting("header"))
}

// namesItsFormat reports whether data is meant as a description, so that its faults are the last word.
func namesItsFormat(data []byte) bool {
	start := bytes.TrimSpace(data[:min(len(data), 512)])
	return !bytes.HasPrefix(start, []byte("<")) && (bytes.Contains(start, []byte("openapi")) || bytes.Contains(start, []byte("swagger")))
}

// download gets an address, or posts JSON to it, and returns the reply and where it came from.
// The header goes to that origin only.
func download(ctx context.Context, rule guard.Rule, address *url.URL, header http.Header, post []byte) ([]byte, *url.URL, error) {
	method, own := http.MethodGet, http.Header{"Accept": {"application/json, application/yaml;q=0.9, */*;q=0.8"}}
	if post != nil {
		method, own["Content-Type"] = http.MethodPost, []string{"application/json"}
	}
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(post))
	if err != nil {
		return nil, nil, output.Usage.Errorf("%s is not an address that can be fetched", bare(address))
	}
	request.Header = own.Clone()
	web.AddHeaders(request.Header, header)
	transport := guard.NewAddresses(rule).Transport(&http.Transport{ForceAttemptHTTP2: true}, nil)
	defer transport.CloseIdleConnections()
	client := http.Client{Transport: transport, Timeout: fetchTimeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) >= mostHops {
			return errors.New("too many redirects")
		}
		if next.Header.Del("Referer"); !sameOrigin(next.URL, address) {
			next.Header = own.Clone()
		}
		return nil
	}}
	response, err := client.Do(request)
	if failed := (*url.Error)(nil); errors.As(err, &failed) {
		if errors.Is(err, output.Forbidden) {
			return nil, nil, failed.Err
		}
		kind := output.Network
		if failed.Timeout() {
			kind = output.Timeout
		}
		// The outer error repeats the address with its query.
		return nil, nil, kind.Errorf("cannot fetch %s: %w", bare(address), failed.Err)
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode >= http.StatusMultipleChoices:
		return nil, nil, output.HTTPStatus.Errorf("%s answered with HTTP %d", bare(address), response.StatusCode)
	case response.ContentLength > maxDescriptionBytes:
		return nil, nil, errTooLarge()
	case strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream"):
		return nil, response.Request.URL, nil // An MCP server's stream never ends.
	}
	data, err := readLimited(response.Body)
	if err != nil && !errors.Is(err, output.TooLarge) {
		err = output.Network.Errorf("cannot fetch %s: %w", bare(address), err)
	}
	return data, response.Request.URL, err
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host) }
