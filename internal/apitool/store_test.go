package apitool

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"awr/output"
)

func TestUnreadableFolderIsNotEmpty(t *testing.T) {
	for name, spoil := range map[string]func(path string) error{
		"a file":      func(path string) error { return os.WriteFile(path, nil, 0o600) },
		"a dead link": func(path string) error { return os.Symlink("unmounted", path) },
	} {
		home := t.TempDir()
		t.Setenv("AWR_HOME", home)
		if catalog, err := Open(""); err != nil || len(catalog) != 0 {
			t.Fatalf("with no folder: %v, %v", catalog, err)
		}
		if err := spoil(filepath.Join(home, "collections")); err != nil {
			t.Fatal(err)
		}
		for _, collection := range []string{"", "shop"} {
			if _, err := Open(collection); err == nil || errors.Is(err, output.NotFound) || !strings.Contains(err.Error(), home) {
				t.Errorf("%s in place of the folder gave %v for %q", name, err, collection)
			}
		}
	}
}

func TestVersionOneKeepsItsCredential(t *testing.T) {
	t.Setenv("AWR_HOME", t.TempDir())
	server := serve(t, echo)
	t.Setenv("AWR_SECRET_SHOP", "tide-table-42")
	t.Setenv("AWR_SECRET_SHOP_ORIGIN", server)
	must(0, output.WriteFiles(must(folder()), 0o600, output.File{Name: "shop.json", Data: []byte(`{"version":1,"name":"shop","sources":[{"id":"/a.json","kind":"openapi","tools":[
		{"name":"list","writes":false,"input":{"type":"object"},"http":{"method":"GET","baseUrl":"` + server + `","path":"/orders","auth":{"kind":"apiKey","in":"header","name":"V"}}}]}],
		"credentials":{"` + server + `":{"secret":"SHOP"}}}`)}))
	for range 2 {
		wantParts(t, outcome(t, must(Load("shop")).Tools()[0], "", CallOptions{}), "/orders|••")
		must(0, Update("shop", func(*Collection) error { return nil }))
	}
}
