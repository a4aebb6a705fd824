package logins

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"awr/output"
)

const storageState = "{\n\"cookies\": [{\"name\": \"sid\", \"value\": \"one\", \"domain\": \"shop.example\", \"path\": \"/\", \"expires\": -1}],\n\"origins\": []\n}\n"

// loginFolders returns awr's folder and the other program's, both new.
func loginFolders(t *testing.T) (own, other string) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("AWR_HOME", filepath.Join(home, "awr"))
	return filepath.Join(home, "awr", "sessions"), filepath.Join(home, ".kurosuke", "sessions")
}

func loginFile(t *testing.T, dir, content string) string {
	t.Helper()
	path := filepath.Join(dir, "shop.json")
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func loginOfShop(t *testing.T) *Login {
	t.Helper()
	login, err := Load("shop")
	if err != nil {
		t.Fatal(err)
	}
	return login
}

func loginWith(name, value string) *Login {
	return &Login{Cookies: []Cookie{{Name: name, Value: value, Domain: "shop.example", Path: "/", Expires: -1}}}
}

func TestFilesAsUsersSaveThem(t *testing.T) {
	own, _ := loginFolders(t)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(storageState)
	for _, content := range []string{storageState, "\ufeff" + strings.ReplaceAll(storageState, "\n", "\r\n"), wide} {
		loginFile(t, own, content)
		if got := loginOfShop(t).Cookies; !slices.Equal(got, loginWith("sid", "one").Cookies) {
			t.Errorf("%q gave %v", content, got)
		}
	}
}

func TestCorruptFileIsReportedAndKept(t *testing.T) {
	own, _ := loginFolders(t)
	for _, content := range []string{"", "{}", "[]", storageState[:60], `{"cookies": [], "awr": {"version": 2}}`} {
		path := loginFile(t, own, content)
		err := Update("shop", func(*Login) bool { return true })
		if kept, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), path) || string(kept) != content {
			t.Errorf("%q: got %v, and the file holds %q", content, err, kept)
		}
	}
}

func TestOtherProgramsFileIsOnlyRead(t *testing.T) {
	own, other := loginFolders(t)
	path := loginFile(t, other, storageState)
	if err := Merge("shop", loginOfShop(t), loginWith("sid", "two")); err != nil || loginOfShop(t).Cookies[0].Value != "two" {
		t.Errorf("not refreshed: %v", err)
	}
	if info, err := os.Stat(filepath.Join(own, "shop.json")); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("own file: %v, %v", info, err)
	}
	if first, second := Forget("shop"), Forget("shop"); first != nil || !errors.Is(second, output.Forbidden) {
		t.Errorf("forgetting gave %v, then %v", first, second)
	}
	if kept, _ := os.ReadFile(path); string(kept) != storageState {
		t.Errorf("the file was changed to %q", kept)
	}
}

func TestNames(t *testing.T) {
	loginFolders(t)
	for _, name := range []string{"", "../x", "a/b", "Shop", "a.b", "a\n", strings.Repeat("a", 101)} {
		if err := Update(name, func(*Login) bool { return true }); !errors.Is(err, output.Usage) {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestParallelMergesLoseNothing(t *testing.T) {
	own, _ := loginFolders(t)
	loginFile(t, own, storageState)
	before := loginOfShop(t)
	var group sync.WaitGroup
	for i := range 10 {
		group.Go(func() {
			if err := Merge("shop", before, loginWith(fmt.Sprint("c", i), "v")); err != nil {
				t.Error(err)
			}
		})
	}
	if group.Wait(); len(loginOfShop(t).Cookies) != 11 {
		t.Errorf("got %v", loginOfShop(t).Cookies)
	}
}

func TestMergeYieldsToRenewingAndForgetting(t *testing.T) {
	own, _ := loginFolders(t)
	loginFile(t, own, storageState)
	before := loginOfShop(t)
	renewal := Update("shop", func(l *Login) bool { l.About.SignedInAt = time.Now(); return true })
	if err := errors.Join(renewal, Merge("shop", before, loginWith("sid", "stale"))); err != nil || loginOfShop(t).Cookies[0].Value != "one" {
		t.Errorf("a renewed login was overwritten: %v", err)
	}
	err := errors.Join(Forget("shop"), Merge("shop", before, loginWith("sid", "stale")))
	if names, _ := List(); err != nil || len(names) > 0 {
		t.Errorf("a forgotten login came back: %v", err)
	}
}

func TestJarSendsCookiesOnlyWhereTheyBelong(t *testing.T) {
	jar := NewJar(&Login{Cookies: []Cookie{
		{Name: "host", Value: `"q"`, Domain: "shop.example", Path: "/"},
		{Name: "wide", Value: "v", Domain: ".shop.example", Path: "/"},
		{Name: "tls", Value: "v", Domain: "shop.example", Path: "/", Secure: true},
		{Name: "deep", Value: "v", Domain: "shop.example", Path: "/admin"},
		{Name: "old", Value: "v", Domain: "shop.example", Path: "/", Expires: 5},
	}})
	for address, want := range map[string]string{
		"http://shop.example/": `[host="q" wide=v]`, "https://shop.example/admin/x": `[deep=v host="q" wide=v tls=v]`,
		"https://cdn.shop.example/": "[wide=v]", "https://myshop.example/": "[]",
	} {
		parsed, _ := url.Parse(address)
		var pairs []string
		for _, cookie := range jar.Cookies(parsed) {
			pairs = append(pairs, cookie.Name+"="+cookie.Value)
		}
		if got := fmt.Sprint(pairs); got != want {
			t.Errorf("%s gets %s, want %s", address, got, want)
		}
	}
}

func TestJarKeepsOnlyWhatTheLoginsSiteMaySet(t *testing.T) {
	own, _ := loginFolders(t)
	loginFile(t, own, storageState)
	jar := NewJar(loginOfShop(t))
	jar.SetCookies(&url.URL{Scheme: "https", Host: "other.example"}, []*http.Cookie{{Name: "sid", Value: "x", Domain: "shop.example"}, {Name: "ad", Value: "x"}})
	jar.SetCookies(&url.URL{Scheme: "https", Host: "shop.example"}, []*http.Cookie{{Name: "sid", Value: "deleted", MaxAge: -1}, {Name: "cart", Value: "3"}})
	if err := jar.Save("shop"); err != nil {
		t.Fatal(err)
	}
	if got := loginOfShop(t).Cookies; len(got) != 2 || got[0].Value != "one" || got[1].Name != "cart" {
		t.Errorf("got %v", got)
	}
}
