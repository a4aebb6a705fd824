// Package searchtest fakes every search engine on one loopback server, after the services'
// published formats.
package searchtest

import (
	"encoding/hex"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"awr/internal/websearch"
)

// Fault is a way in which an engine goes wrong.
type Fault int

// The faults. Each takes the form that it has at the real service.
const (
	// Working mends an engine.
	Working Fault = iota
	// Blocked is a bot check, or a rate limit that lasts too long to wait out.
	Blocked
	// Failed is a server error.
	Failed
	// Busy is one 429 that asks for no pause, after which the engine works.
	Busy
	// NoCredit is a spent account. An engine with no accounts is Blocked.
	NoCredit
	// Garbled is a 200 with some other page.
	Garbled
	// Hung never answers.
	Hung
	// OneASecond is Brave's free plan, which refuses a request within a second of the last that it took.
	OneASecond
	// Opaque is Google's page for automated clients, whose links only a redirect resolves.
	Opaque
)

// Query is a request that an engine got. Each retry is one.
type Query struct {
	Engine, Query string
	// Page counts from 1.
	Page int
}

// Server is the running fake.
type Server struct {
	// Key is the one that every engine accepts.
	Key string

	results func(query string) []websearch.Result
	server  *httptest.Server
	closing chan struct{}
	close   func()

	mu      sync.Mutex
	queries []Query
	faults  map[string]Fault
	// taken is when a request last passed [OneASecond].
	taken time.Time
	// articles maps a title to its result's address, which Wikipedia's replies leave out.
	articles map[string]string
}

// Start serves what results returns for each query, a page at a time. It may be called from
// many goroutines. A Wikipedia result has an address on the server, which redirects to its own.
func Start(results func(query string) []websearch.Result) *Server {
	s := &Server{
		Key: "searchtest-key-7f3a91", results: results, closing: make(chan struct{}),
		faults: map[string]Fault{}, articles: map[string]string{},
	}
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(exchange){
		"GET /brave/res/v1/web/search":    brave,
		"POST /tavily/search":             tavily,
		"POST /serper/search":             serper,
		"POST /exa/search":                exa,
		"GET /searxng/search":             searxng,
		"GET /wikipedia/{lang}/w/api.php": wikipedia,
		"POST /duckduckgo/html/":          duckduckgo,
		"GET /google/search":              google,
		"GET /bing/search":                bing,
		"GET /naver/search.naver":         naver,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			handle(exchange{s, strings.Split(pattern, "/")[1], w, r})
		})
	}
	mux.HandleFunc("GET /wikipedia/{lang}/wiki/{title...}", s.article)
	mux.HandleFunc("GET /goto", func(w http.ResponseWriter, r *http.Request) {
		target, _ := hex.DecodeString(r.FormValue("url"))
		http.Redirect(w, r, string(target), http.StatusFound)
	})
	s.server = httptest.NewServer(mux)
	s.close = sync.OnceFunc(func() {
		close(s.closing)
		s.server.Close()
	})
	return s
}

// Env returns the variables that point every engine at the server. It holds no key, but its
// SEARXNG_URL puts searxng first in the default chain.
func (s *Server) Env() map[string]string {
	env := map[string]string{}
	for _, name := range websearch.Names() {
		env["AWR_"+strings.ToUpper(name)+"_URL"] = s.server.URL + "/" + name
	}
	env["AWR_WIKIPEDIA_URL"] += "/{lang}"
	env["SEARXNG_URL"] = env["AWR_SEARXNG_URL"]
	delete(env, "AWR_SEARXNG_URL")
	return env
}

// Queries returns the requests so far, in order, without those that were malformed or had a bad key.
func (s *Server) Queries() []Query {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.queries)
}

// Break gives an engine a fault from now on.
func (s *Server) Break(engine string, fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults[engine] = fault
}

// Close stops the server.
func (s *Server) Close() { s.close() }

func (s *Server) record(query Query) Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queries = append(s.queries, query)
	fault := s.faults[query.Engine]
	if fault == Busy {
		delete(s.faults, query.Engine)
	} else if fault == OneASecond && time.Since(s.taken) >= time.Second {
		s.taken, fault = time.Now(), Working
	}
	return fault
}

func (s *Server) article(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	address, ok := s.articles[strings.ReplaceAll(r.PathValue("title"), "_", " ")]
	s.mu.Unlock()
	if !ok {
		http.NotFound(w, r)
		return
	}
	http.Redirect(w, r, address, http.StatusFound)
}

type object = map[string]any

// exchange is one request to one engine.
type exchange struct {
	*Server
	engine string
	w      http.ResponseWriter
	r      *http.Request
}

// page is the part of the results that was asked for.
type page struct {
	items    []websearch.Result
	more     bool
	isOpaque bool
}

// lookUp records a query and returns size results from an offset. If the engine has a fault,
// it answers with that and reports false. The function refuse writes a Blocked or NoCredit.
func (x exchange) lookUp(query string, offset, size int, refuse func(Fault)) (page, bool) {
	offset, size = max(offset, 0), max(size, 1)
	switch fault := x.record(Query{x.engine, query, offset/size + 1}); fault {
	case Working, Opaque:
		all := x.results(query)
		return page{all[min(offset, len(all)):min(offset+size, len(all))], offset+size < len(all), fault == Opaque}, true
	case Blocked, NoCredit, OneASecond:
		refuse(fault)
	case Failed:
		x.w.Header().Set("Retry-After", "0") // This spares tests the pauses between retries.
		x.html(http.StatusInternalServerError, "<h1>Internal Server Error</h1>")
	case Busy:
		x.w.Header().Set("Retry-After", "0")
		x.html(http.StatusTooManyRequests, "<h1>Too Many Requests</h1>")
	case Garbled:
		x.html(http.StatusOK, "<h1>Welcome to the guest network</h1><p>Ask at the desk for today's code.</p>")
	case Hung:
		select {
		case <-x.r.Context().Done():
		case <-x.closing:
		}
	}
	return page{}, false
}

// number reads a parameter, which if it is missing has the given value.
func (x exchange) number(name string, missing int) int {
	if n, err := strconv.Atoi(x.r.FormValue(name)); err == nil {
		return n
	}
	return missing
}

func (x exchange) decode(into any) bool {
	return x.r.Header.Get("Content-Type") == "application/json" && json.NewDecoder(x.r.Body).Decode(into) == nil
}

func (x exchange) json(status int, body object) {
	x.w.Header().Set("Content-Type", "application/json")
	x.w.WriteHeader(status)
	_ = json.NewEncoder(x.w).Encode(body) // The client may have gone.
}

func (x exchange) html(status int, body string) {
	x.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	x.w.WriteHeader(status)
	_, _ = x.w.Write([]byte("<!doctype html>" + body)) // The client may have gone.
}

// each makes the JSON list of a page's results.
func (p page) each(shape func(websearch.Result) object) []object {
	list := []object{}
	for _, item := range p.items {
		list = append(list, shape(item))
	}
	return list
}
