package e2e

import (
	"compress/gzip"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// startServers gives a script its own loopback servers, as testdata/script/README.md lists.
func startServers(env *testscript.Env) {
	addresses := map[string]string{}
	for _, name := range []string{"SITE", "OTHER", "PROXY", "TLS"} {
		server := httptest.NewUnstartedServer(nil)
		server.Config.Handler = logged(filepath.Join(env.WorkDir, strings.ToLower(name)+".log"), site(env.WorkDir, addresses))
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		start, scheme := server.Start, "http://"
		if name == "TLS" {
			start, scheme = server.StartTLS, "https://"
		}
		addresses[name] = scheme + server.Listener.Addr().String()
		env.Setenv(name, addresses[name])
		env.Setenv(name+"_HOST", server.Listener.Addr().String())
		env.Defer(server.Close)
		defer start() // Once the handlers' map is complete.
	}
}

// logged appends each request to a file as one line: the method, the target and the headers.
func logged(path string, next http.Handler) http.Handler {
	var (
		lock  sync.Mutex
		lines []byte
	)
	_ = os.WriteFile(path, nil, 0o666) // A script that reads the log fails without it.
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var headers strings.Builder
		_ = r.Header.Write(&headers)
		lock.Lock()
		lines = fmt.Appendf(lines, "%s %s | %s\n", r.Method, r.RequestURI, strings.ReplaceAll(headers.String(), "\r\n", " | "))
		_ = os.WriteFile(path, lines, 0o666)
		lock.Unlock()
		next.ServeHTTP(w, r)
	})
}

func site(workDir string, addresses map[string]string) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		content, err := os.ReadFile(filepath.Join(workDir, "site", r.URL.Path))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		expanded := strings.NewReplacer("$SITE", addresses["SITE"], "$OTHER", addresses["OTHER"], "$WORK", filepath.ToSlash(workDir)).Replace(string(content))
		http.ServeContent(w, r, r.URL.Path, time.Time{}, strings.NewReader(expanded))
	})
	mux.HandleFunc("/status/{code}", refuse)
	mux.Handle("/busy/{code}", busyOnce())
	mux.HandleFunc("/redirect", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
	})
	mux.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	mux.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("/stall", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<p>The first half")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	mux.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "1000")
		fmt.Fprint(w, "<p>The first half")
	})
	mux.HandleFunc("/bomb", endlessGzip)
	return mux
}

func refuse(w http.ResponseWriter, r *http.Request) {
	if after := r.FormValue("after"); after != "" {
		w.Header().Set("Retry-After", after)
	}
	code, _ := strconv.Atoi(r.PathValue("code"))
	http.Error(w, "Refused", code)
}

// busyOnce asks for a pause of a second, and turns away a client that comes back sooner.
func busyOnce() http.HandlerFunc {
	var firstAsked sync.Map
	return func(w http.ResponseWriter, r *http.Request) {
		switch first, again := firstAsked.LoadOrStore(r.URL.Path, time.Now()); {
		case !again:
			w.Header().Set("Retry-After", "1")
			refuse(w, r)
		case time.Since(first.(time.Time)) < time.Second:
			w.WriteHeader(http.StatusTooEarly)
		default:
			fmt.Fprint(w, "<p>Worth the wait</p>")
		}
	}
}

// endlessGzip ends only when the client hangs up, so a client without a limit never passes.
func endlessGzip(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	w.Header().Set("Content-Encoding", "gzip")
	compressor, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
	for chunk := []byte(strings.Repeat("a", 1<<20)); ; {
		if _, err := compressor.Write(chunk); err != nil || compressor.Flush() != nil {
			return
		}
	}
}
