package apitool

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"awr/output"
)

// shopSource makes a tool of each "name METHOD /path summary".
func shopSource(id string, lines ...string) *Source {
	source := &Source{ID: id, Kind: "manual"}
	for _, line := range lines {
		parts := strings.SplitN(line+" ", " ", 4)
		var inputs []Input
		if _, name, found := strings.Cut(parts[2], "{"); found {
			inputs = append(inputs, Input{Parameter: Parameter{Name: strings.TrimSuffix(name, "}"), In: "path"}})
		}
		tool := source.NewHTTPTool(HTTP{Method: parts[1], BaseURL: "https://shop.example", Path: parts[2]}, inputs, nil)
		tool.Name, tool.Summary = parts[0], parts[3]
		source.Tools = append(source.Tools, tool)
	}
	return source
}

func TestSearchKnowsVerbsScriptsAndSuppliers(t *testing.T) {
	source := shopSource("shop",
		"listOrders GET /orders", "getOrder GET /orders/{id}", "cancelOrder DELETE /orders/{id}", "amendOrder PATCH /orders/{id}",
		"listOrderEvents GET /events", "flows GET /flows 워크플로우 목록을 조회합니다", "dropFlow DELETE /flows/{id} 워크플로우를 삭제합니다",
		"refund POST /refunds/{paymentId}", "history GET /history")
	source.Tools[8].Output = Schema{"properties": Schema{"payments": Schema{"items": Schema{"properties": Schema{"id": Schema{}}}}}}
	collection := &Collection{Name: "shop"}
	collection.Put(source, false)
	for query, want := range map[string]string{
		"remove an order": "cancelOrder listOrders<cancelOrder.id",
		"change my order": "amendOrder",
		"order events":    "listOrderEvents",
		"워크플로우 삭제해줘":      "dropFlow",
		"워크플로우 보여줘":       "flows",
		"refund":          "refund history<refund.paymentId",
	} {
		var got []string
		for _, found := range (Catalog{collection}).Search(query, 3) {
			got = append(got, strings.TrimSuffix(found.Name+"<"+found.Supplies, "<"))
		}
		if wanted := strings.Fields(want); len(got) > 3 || len(got) < len(wanted) || !slices.Equal(got[:len(wanted)], wanted) {
			t.Errorf("%q found %v, want %v first", query, got, wanted)
		}
	}
}

func TestImportingAgainUpdatesOnlyThatSource(t *testing.T) {
	home := t.TempDir()
	t.Setenv("AWR_HOME", home)
	add := func(source *Source, preview bool) Report {
		t.Helper()
		report, err := Add("Shop", source, preview, false)
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	if add(shopSource("a", "list GET /a"), true); len(must(os.ReadDir(home))) > 0 {
		t.Error("a preview wrote something")
	}
	add(shopSource("a", "list GET /a", "old GET /old"), false)
	if report := add(shopSource("b", "list GET /b"), false); !slices.Equal(report.Conflicts, []Conflict{{"list", "list_2"}}) {
		t.Errorf("conflicts: %+v", report)
	}
	if report := add(shopSource("a", "list GET /a", "new GET /new"), false); report.Added != 1 || report.Updated != 1 || report.Removed != 1 {
		t.Errorf("again: %+v", report)
	}
	if _, err := Add("shop", shopSource("a"), false, false); err == nil {
		t.Error("an empty source was imported")
	}
	var names []string
	for _, tool := range must(Open("")).Tools() {
		names = append(names, tool.Name)
	}
	if !slices.Equal(names, []string{"list", "new", "list_2"}) {
		t.Errorf("the collection has %v", names)
	}

	path := filepath.Join(home, "collections", "shop.json")
	for content, kind := range map[string]output.Kind{`{"version":1,"sour`: output.Failed, `{"version":3}`: output.Unsupported} {
		_ = os.WriteFile(path, []byte(content), 0o600)
		if _, err := Add("shop", shopSource("a", "list GET /a"), false, false); !errors.Is(err, kind) || string(must(os.ReadFile(path))) != content {
			t.Errorf("importing over %s: %v", content, err)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTheBestSupplierIsChosen(t *testing.T) {
	source := shopSource("shop", "scheduled GET /scheduled", "rooms GET /rooms", "everything GET /search", "notesOf GET /files/all/notes",
		"say POST /say/{channelId}", "dropFile DELETE /files/{fileId}", "dropNote DELETE /notes/{noteId}")
	record := func(field string) Schema { return Schema{"properties": Schema{field: Schema{}}} }
	source.Tools[0].Output = Schema{"properties": Schema{"channel_id": Schema{}, "channel": record("id")}}
	source.Tools[1].Output = Schema{"properties": Schema{"channels": Schema{"type": "array", "items": Schema{"anyOf": []any{record("id")}}}}}
	new(Collection).Put(source, false)
	for i, want := range []string{"rooms", "everything", "notesOf"} {
		if tool := source.Tools[4+i]; len(tool.suppliers()) != 1 || tool.suppliers()[0].tool.Name != want {
			t.Errorf("%s is not supplied by %s", tool.Name, want)
		}
	}
}
