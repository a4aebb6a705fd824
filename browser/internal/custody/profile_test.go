package custody_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
)

func TestAStoppedProfileHoldsNoSecret(t *testing.T) {
	const value = "Zq7xKWv9tail"
	var echo http.HandlerFunc = func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Cache-Control", "max-age=600")
		w.Header().Set("Set-Cookie", "kept=yes; Max-Age=600")
		fmt.Fprintf(w, `<title>%[1]s</title><link rel=icon href="/icon"><script src="/js?%[1]s"></script><p>%[1]s %s`, r.FormValue("token"), r.Header.Get("Cookie"))
	}
	s := bt.Serve(t, bt.Routes{
		"/":     `<form action=/done><input name=token><input name=pw type=password><button>Go</button></form>`,
		"/post": `<form action=/done method=post><input name=token><input name=pw type=password><button>Go</button></form>`,
		"/done": echo,
		"/js":   bt.Reply(http.StatusOK, strings.Repeat("var a = 1;", 500), "Cache-Control", "max-age=600"),
		"/icon": bt.Reply(http.StatusOK, `<svg xmlns="http://www.w3.org/2000/svg"/>`, "Content-Type", "image/svg+xml"),
	})
	t.Setenv("AWR_SECRET_PW", value)
	t.Setenv("AWR_SECRET_PW_ORIGIN", s.URL)
	for _, needsFull := range []bool{false, true} {
		dir := t.TempDir()
		b := bt.Own(t, browser.Options{UserDataDir: dir, ExecutablePath: bt.Program(t, needsFull)})
		for _, path := range []string{"/", "/post"} {
			bt.Run(t, bt.OpenIn(t, b, s.URL+path), bt.OK(bt.SecretInto("[name=token]")), bt.OK(bt.SecretInto("[name=pw]")), bt.OK(bt.Click("button"), "Navigated"))
		}
		bt.Run(t, bt.OpenIn(t, b, s.URL), bt.OK(bt.SecretInto("[name=token]")))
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
		bt.Expect(t, bt.Read(t, bt.OpenIn(t, b, s.URL+"/done")), "kept=yes")
	}
}
