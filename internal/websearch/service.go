package websearch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/hashicorp/go-retryablehttp"
	"golang.org/x/net/http/httpguts"

	"awr/internal/base/weburl"
	"awr/output"
	"awr/reader"
)

// access is what a service asks of its user.
type access int

const (
	open access = iota
	needsKey
	needsAddress
	needsBrowser
)

// listing is one page of results, as a service gave it.
type listing struct {
	items []Result
	// next is the position of the next page, in the service's own terms, or "".
	next string
}

// service describes a search service.
type service struct {
	name   string
	access access
	// home is the base address, unless the environment has another.
	home        string
	keyVariable string
	// maxQuery is the most characters that a query may have.
	maxQuery int
	// list gets the page at a position, which is "" for the first.
	list func(b *backend, ctx context.Context, query, position string) (listing, error)
}

// services lists them all, in the default chain's order of preference.
func services() []service {
	return []service{
		{"searxng", needsAddress, "", "", 500, (*backend).searxng},
		{"brave", needsKey, "https://api.search.brave.com", "BRAVE_SEARCH_API_KEY", 400, (*backend).brave},
		{"tavily", open, "https://api.tavily.com", "TAVILY_API_KEY", 400, (*backend).tavily},
		{"serper", needsKey, "https://google.serper.dev", "SERPER_API_KEY", 500, (*backend).serper},
		{"exa", needsKey, "https://api.exa.ai", "EXA_API_KEY", 500, (*backend).exa},
		{"duckduckgo", open, "https://html.duckduckgo.com", "", 499, (*backend).duckduckgo},
		{"wikipedia", open, "https://" + languageSlot + ".wikipedia.org", "", 300, (*backend).wikipedia},
		{"google", needsBrowser, "https://www.google.com", "", 500, (*backend).google},
		{"bing", needsBrowser, "https://www.bing.com", "", 500, (*backend).bing},
		{"naver", needsBrowser, "https://search.naver.com", "", 500, (*backend).naver},
	}
}

func setting(variable string) string { return strings.TrimSpace(os.Getenv(variable)) }

func (s service) addressVariable() string {
	if s.access == needsAddress {
		return strings.ToUpper(s.name) + "_URL"
	}
	return "AWR_" + strings.ToUpper(s.name) + "_URL"
}

// AddressVariables maps each variable that holds a service's address to the one whose key is
// sent there, or to "".
func AddressVariables() map[string]string {
	keys := map[string]string{}
	for _, s := range services() {
		keys[s.addressVariable()] = s.keyVariable
	}
	return keys
}

// isConfigured reports whether the user has set the service up.
func (s service) isConfigured() bool {
	return setting(s.keyVariable) != "" || s.access == needsAddress && setting(s.addressVariable()) != ""
}

// backend is a service with the user's settings.
type backend struct {
	service
	// base has no final slash. It may hold a password.
	base    string
	key     string
	options reader.Options
	client  *retryablehttp.Client
}

// connect reads the service's settings. No error repeats one, since any may be secret.
func (s service) connect(options reader.Options) (*backend, error) {
	b := &backend{service: s, key: setting(s.keyVariable), options: options}
	b.base = strings.TrimRight(cmp.Or(setting(s.addressVariable()), s.home), "/")
	switch {
	case s.access == needsKey && b.key == "":
		return nil, output.Usage.Errorf("%s needs a key in %s", s.name, s.keyVariable).
			WithHint("Set %s in the environment or in .env«, or leave out %s».", s.keyVariable, output.Setting("engine"))
	case b.base == "":
		return nil, output.Usage.Errorf("%s needs an address in %s", s.name, s.addressVariable()).
			WithHint("Set %s to your instance, as in http://localhost:8080.", s.addressVariable())
	case !weburl.IsWeb(b.address("en")) || !strings.Contains(b.base, "://") || strings.ContainsAny(b.base, "?#"):
		return nil, output.Usage.Errorf("%s is not a base address", s.addressVariable()).
			WithHint("Write it as https://host or https://host/path, with no query.")
	case !httpguts.ValidHeaderFieldValue(b.key):
		return nil, output.Usage.Errorf("%s holds characters that no key has", s.keyVariable).WithHint("Copy the key again, on one line.")
	case s.access == needsBrowser && (options.Renderer == nil || strings.EqualFold(string(options.Render), string(reader.RenderNever))):
		return nil, output.Usage.Errorf("%s is read through a browser, which is turned off", s.name).
			WithHint("Leave out %s, or choose another engine.", output.Setting("render never"))
	}
	b.client = b.newClient()
	return b, nil
}

// address returns the canonical base address for a language, or "" if it is malformed.
func (b *backend) address(language string) string {
	canonical, _ := weburl.Normalize(strings.ReplaceAll(b.base, languageSlot, language))
	return strings.TrimRight(canonical, "/")
}

// String names the service and the host that gets its queries.
func (b *backend) String() string {
	public, _ := weburl.SplitCredentials(b.address("xx") + "/")
	host := weburl.Host(public)
	if strings.Contains(b.base, languageSlot) {
		host = strings.TrimPrefix(host, "xx.")
	}
	if b.keyVariable != "" && b.key == "" {
		host += ", without a key"
	}
	return b.name + " (" + host + ")"
}

// search gets one page, and names the service in its cursor and in any error.
func (b *backend) search(ctx context.Context, query, position string) (Results, error) {
	found, err := b.list(b, ctx, clipQuery(query, b.maxQuery), position)
	if err != nil {
		return Results{}, fmt.Errorf("%s: %w", b.name, err)
	}
	results := Results{Engine: b.name, Items: tidy(found.items)}
	if len(results.Items) == 0 && len(found.items) > 0 {
		return Results{}, output.Failed.Errorf("%s: no result has a web address", b.name)
	}
	if found.next != "" && len(results.Items) > 0 {
		results.Next = b.name + ":" + found.next
	}
	return results, nil
}
