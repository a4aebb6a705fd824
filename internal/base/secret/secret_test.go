package secret

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"awr/internal/base/secret/keyringtest"
	"awr/output"
)

const password = `Zq7 <k&"é'+/%x>?~Wv`

func wantKind(t *testing.T, err error, kind output.Kind, says string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error()+" "+output.HintOf(err), says) {
		t.Fatalf("got %v (%s), want %s with %q", err, output.HintOf(err), kind, says)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEnvironment(t *testing.T) {
	t.Setenv("AWR_SECRET_SHOP", password)
	t.Setenv("AWR_SECRET_SHOP_ORIGIN", "HTTPS://Shop.example:443/login\r\n")
	t.Setenv("AWR_SECRET_LOOSE", password)
	found, err := Lookup(t.Context(), Ref{Name: "shop"})
	if err != nil || found.Reveal() != password {
		t.Fatal(err)
	}
	for origin, want := range map[string]bool{
		"https://shop.example": true, "http://shop.example": false, "https://shop.example:8443": false,
		"https://a.shop.example": false, "https://shop.example@other.example": false, "null": false, "": false,
	} {
		if found.Allows(origin) != want {
			t.Errorf("Allows(%q) is not %v", origin, want)
		}
	}
	encoded, _ := json.Marshal(found)
	if shown := fmt.Sprintf("%v %#v %s %+v", found, found, encoded, struct{ inner Secret }{found}); strings.Contains(shown, "Zq7") {
		t.Error(shown)
	}
	for name, kind := range map[string]output.Kind{"LOOSE": output.Forbidden, "PATH": output.NotFound, "SHOP_ORIGIN": output.Usage, "a b": output.Usage} {
		_, err := Lookup(t.Context(), Ref{Name: name})
		wantKind(t, err, kind, "AWR_SECRET_")
	}
	if names, unbound := Names(); unbound["LOOSE"] == nil || !slices.Contains(names, "SHOP") || slices.Contains(names, "LOOSE") {
		t.Error(names)
	}
}

func TestKeychain(t *testing.T) {
	t.Setenv("AWR_HOME", t.TempDir())
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(t.TempDir(), "none"))
	ctx, ref := t.Context(), Ref{Service: "kurosuke.shop", Account: "ada l"}
	_, err := Lookup(ctx, ref)
	wantKind(t, err, output.Forbidden, "awr login --bind kurosuke.shop 'ada l' URL")
	check(t, Bind(ref.Service, ref.Account, "https://old.example"))
	check(t, Bind(ref.Service, ref.Account, "shop.example/login"))
	_, err = Lookup(ctx, ref)
	wantKind(t, err, output.Failed, "missing or locked")

	for _, pair := range keyringtest.Start(t) {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	check(t, CheckKeychain(ctx))
	_, err = Lookup(ctx, ref)
	wantKind(t, err, output.NotFound, "keychain: kurosuke.shop/ada l")
	_, err = Account(ctx, ref.Service)
	wantKind(t, err, output.NotFound, "--store")
	check(t, Store(ctx, ref.Service, ref.Account, password))
	check(t, Store(ctx, ref.Service, "unbound", "other"))
	if found, err := Lookup(ctx, ref); err != nil || found.Reveal() != password || found.Origin() != "https://shop.example" {
		t.Fatal(found.Origin(), err)
	}
	if account, err := Account(ctx, ref.Service); account != ref.Account {
		t.Fatal(account, err)
	}
	for _, attribute := range []string{"account", "username"} {
		store := exec.Command("secret-tool", "store", "--label=test", "service", attribute, attribute, "bob")
		store.Stdin = strings.NewReader("from another program")
		check(t, store.Run())
		check(t, Bind(attribute, "bob", "https://shop.example"))
		account, _ := Account(ctx, attribute)
		if found, err := Lookup(ctx, Ref{Service: attribute, Account: account}); found.Reveal() != "from another program" {
			t.Fatal(attribute, err)
		}
	}

	check(t, exec.Command("dbus-send", "--print-reply", "--dest=org.freedesktop.secrets", "/org/freedesktop/secrets",
		"org.freedesktop.Secret.Service.Lock", "array:objpath:/org/freedesktop/secrets/collection/login").Run())
	wantKind(t, CheckKeychain(ctx), output.Failed, "it is locked")
	if _, err = Lookup(ctx, ref); err == nil || !strings.Contains(err.Error(), "locked") {
		t.Fatal(err)
	}
}

func TestBindings(t *testing.T) {
	home := t.TempDir()
	t.Setenv("AWR_HOME", home)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() { _ = Bind("s", fmt.Sprint(i), "https://shop.example") })
	}
	group.Wait()
	path := filepath.Join(home, bindingsName)
	entries, _ := readBindings()
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || len(entries) != 8 {
		t.Fatal(info, err, entries)
	}
	wantKind(t, Bind("s", "a", "file:///tmp/page.html"), output.Usage, "web address")
	check(t, os.WriteFile(path, []byte("{"), 0o600))
	wantKind(t, Bind("s", "a", "https://shop.example"), output.Failed, "damaged")
	if kept, _ := os.ReadFile(path); string(kept) != "{" {
		t.Error("the damaged file was replaced")
	}
}

func TestMaskKnowsEchoes(t *testing.T) {
	var mask Mask
	mask.AddSecret(password)
	mask.Add("Zq7 <k")
	quoted, _ := json.Marshal(password)
	for _, echo := range []string{
		password, strings.ToUpper(password), html.EscapeString(password), html.EscapeString(html.EscapeString(password)), string(quoted[1 : len(quoted)-1]),
		url.QueryEscape(password), url.PathEscape(url.PathEscape(password)), base64.RawURLEncoding.EncodeToString([]byte(password)),
	} {
		if got := mask.Apply("a " + echo + " b"); got != "a "+Hidden+" b" {
			t.Errorf("%s became %s", echo, got)
		}
	}
	for _, user := range []string{"a:", "ab:", "abc:"} {
		if got := mask.Apply(base64.StdEncoding.EncodeToString([]byte(user + password + "!"))); len(strings.ReplaceAll(got, Hidden, "")) > 11 {
			t.Errorf("after %s it became %s", user, got)
		}
	}
	mask.AddSecret("\xff" + strings.Repeat("long-key/\n", 400))
	if !mask.ShowsSecret("\xff"+strings.Repeat("long-key/ ", 400)) || mask.ShowsSecret("Zq7 and other text") {
		t.Error("ShowsSecret is wrong")
	}
}
