package browser

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAStoppedProfileHoldsNoSecret(t *testing.T) {
	const value = "Zq7xKWv9tail"
	var echo http.HandlerFunc = func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Cache-Control", "max-age=600")
		w.Header().Set("Set-Cookie", "kept=yes; Max-Age=600")
		fmt.Fprintf(w, `<title>%[1]s</title><link rel=icon href="/icon"><script src="/js?%[1]s"></script><p>%[1]s %s`, r.FormValue("token"), r.Header.Get("Cookie"))
	}
	s := serve(t, routes{
		"/":     `<form action=/done><input name=token><input name=pw type=password><button>Go</button></form>`,
		"/post": `<form action=/done method=post><input name=token><input name=pw type=password><button>Go</button></form>`,
		"/done": echo,
		"/js":   reply(http.StatusOK, strings.Repeat("var a = 1;", 500), "Cache-Control", "max-age=600"),
		"/icon": reply(http.StatusOK, string(blankImage.Body), "Content-Type", "image/svg+xml"),
	})
	t.Setenv("AWR_SECRET_PW", value)
	t.Setenv("AWR_SECRET_PW_ORIGIN", s.url)
	for _, needsFull := range []bool{false, true} {
		dir := t.TempDir()
		b := ownBrowser(t, Options{UserDataDir: dir, ExecutablePath: must[string](t)(findBrowser(!needsFull))})
		for _, path := range []string{"/", "/post"} {
			actRun(t, openIn(t, b, s.url+path), actOK(secretInto("[name=token]")), actOK(secretInto("[name=pw]")), actOK(actClick("button"), "Navigated"))
		}
		actRun(t, openIn(t, b, s.url), actOK(secretInto("[name=token]")))
		b.Stop()
		err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			data, _ := os.ReadFile(path) // A folder has none.
			// Without its zero bytes, UTF-16 reads as ASCII.
			if bytes.Contains(bytes.ToLower(bytes.ReplaceAll(data, []byte{0}, nil)), bytes.ToLower([]byte(value))) {
				t.Errorf("%s holds the secret", strings.TrimPrefix(path, dir))
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		expect(t, read(t, openIn(t, b, s.url+"/done")), "kept=yes")
	}
}
