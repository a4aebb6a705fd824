package fetch

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"awr/output"
)

const words = "<p>Boats leave the north pier hourly."

func getFrom(t *testing.T, path string, handler http.HandlerFunc) (*Response, error) {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	return Get(t.Context(), Request{URL: server.URL + path, Jar: NewJar()})
}

func pack(name, plain string) string {
	var packed bytes.Buffer
	var w io.WriteCloser
	switch name {
	case "gzip":
		w = gzip.NewWriter(&packed)
	case "zlib":
		w = zlib.NewWriter(&packed)
	case "raw":
		w, _ = flate.NewWriter(&packed, flate.BestSpeed)
	case "br":
		w = brotli.NewWriterLevel(&packed, 1)
	case "zstd":
		w, _ = zstd.NewWriter(&packed)
	}
	_, _ = io.WriteString(w, plain)
	_ = w.Close()
	return packed.String()
}

func getEncoded(t *testing.T, encoding, body string) (*Response, error) {
	t.Helper()
	return getFrom(t, "/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", encoding)
		fmt.Fprint(w, body)
	})
}

func TestBodiesAreDecodedAsInABrowser(t *testing.T) {
	for _, sent := range [][2]string{
		{"br", pack("br", words)}, {"ZSTD", pack("zstd", words)}, {"deflate", pack("zlib", words)}, {"deflate", pack("raw", words)},
		{"gzip", pack("gzip", words) + "\n"}, {"x-gzip", pack("gzip", words) + "<!-- served in 3 ms -->"},
		{"gzip", pack("gzip", words[:9]) + pack("gzip", words[9:])}, {"gzip, br", pack("br", pack("gzip", words))}, {"utf-8", words},
	} {
		if got, err := getEncoded(t, sent[0], sent[1]); err != nil || string(got.Body) != words {
			t.Errorf("%s gave %+v, %v", sent[0], got, err)
		}
	}
	for _, sent := range [][2]string{{"gzip", words}, {"gzip", pack("gzip", words)[:25]}, {"zstd", words}, {"br", pack("br", words)[:20]}} {
		if got, err := getEncoded(t, sent[0], sent[1]); !errors.Is(err, output.Network) {
			t.Errorf("broken %s gave %+v, %v", sent[0], got, err)
		}
	}
	if _, err := getEncoded(t, "zstd", pack("zstd", strings.Repeat(" ", MaxBytes+1))); !errors.Is(err, output.TooLarge) {
		t.Errorf("a bomb gave %v", err)
	}
}

func TestRedirectsAreReadAsInABrowser(t *testing.T) {
	for location, want := range map[string]string{
		"/winter fares?day=last friday": "/winter%20fares?day=last%20friday", "/50%-off?at=100%": "/50%25-off?at=100%", `\fares`: "/fares", "/20": "/0",
	} {
		got, err := getFrom(t, "/start#top", func(w http.ResponseWriter, r *http.Request) {
			var left int
			if _, _ = fmt.Sscanf(r.URL.Path, "/%d\n", &left); r.URL.Path == "/start" {
				w.Header().Set("Location", strings.Replace(location, "/20", "/19", 1))
			} else if left > 0 && left < 20 {
				w.Header().Set("Location", fmt.Sprint(left-1))
			} else {
				fmt.Fprint(w, r.RequestURI)
				return
			}
			w.WriteHeader(http.StatusFound)
		})
		if err != nil || string(got.Body) != want || !strings.HasSuffix(got.URL, "#top") {
			t.Errorf("%s gave %+v, %v", location, got, err)
		}
	}
}

func TestCookiesGoBackVerbatim(t *testing.T) {
	sent := []string{`a={"id":7,"name":"Ada L"}`, `b="quoted"`, `c=1,2`, `d=C:\files`, `e=표`, `f[0]=x`}
	got, err := getFrom(t, "/set", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/set" {
			w.Header()["Set-Cookie"] = sent
			http.Redirect(w, r, "/show", http.StatusFound)
		}
		fmt.Fprint(w, r.Header.Get("Cookie"))
	})
	if err != nil || string(got.Body) != strings.Join(sent, "; ") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestARangeThatNobodyAskedForIsCompleted(t *testing.T) {
	for _, obeys := range []bool{true, false} {
		got, err := getFrom(t, "/", func(w http.ResponseWriter, r *http.Request) {
			var from int
			if obeys {
				_, _ = fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-", &from)
			}
			to := min(from+10, len(words))
			w.Header().Set("Content-Range", fmt.Sprintf("bytes %d-%d/%d", from, to-1, len(words)))
			w.WriteHeader(http.StatusPartialContent)
			fmt.Fprint(w, words[from:to])
		})
		if want := map[bool]string{true: words, false: words[:10]}[obeys]; err != nil || string(got.Body) != want || got.IsPart == obeys {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestAnOldCipherIsLeftToABrowser(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.TLS = &tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_128_GCM_SHA256}}
	server.StartTLS()
	if _, err := Get(t.Context(), Request{URL: server.URL, Jar: NewJar()}); !errors.Is(err, ErrBrowserMaySucceed) || output.KindOf(err) != output.Network {
		t.Errorf("got %v", err)
	}
	server.Close()
	if _, err := Get(t.Context(), Request{URL: server.URL, Jar: NewJar()}); err == nil || errors.Is(err, ErrBrowserMaySucceed) {
		t.Errorf("a closed port gave %v", err)
	}
}
