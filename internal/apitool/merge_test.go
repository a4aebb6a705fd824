package apitool

import (
	"encoding/json"
	"testing"
)

func TestASecondCaptureAddsToATool(t *testing.T) {
	collection := &Collection{Name: "shop"}
	for _, seen := range [][2]string{{"page", "string"}, {"sort", "number"}} {
		source := &Source{ID: "site", Kind: "capture"}
		fields := func() Schema {
			return Schema{"properties": Schema{"id": Schema{"type": seen[1]}, seen[0] + "Field": Schema{}}}
		}
		tool := source.NewHTTPTool(HTTP{Method: "POST", Path: "/orders", Body: &Body{ContentType: "application/json"}},
			[]Input{{Parameter: Parameter{Name: seen[0], In: "query"}}}, fields())
		tool.Output, source.Tools = fields(), []*Tool{tool}
		collection.Put(source, false)
	}
	tool := collection.Tools()[0]
	const id = `"id":{"type":["number","string"]},`
	want := `[{` + id + `"page":{},"pageField":{},"sort":{},"sortField":{}},{` + id + `"pageField":{},"sortField":{}}]`
	got := string(must(json.Marshal([]any{tool.Input["properties"], tool.Output["properties"]})))
	if page, _ := tool.HTTP.parameterFor("page"); got != want || page.In != "query" || len(collection.Tools()) != 1 {
		t.Errorf("got %s with %+v, want %s", got, tool.HTTP.Parameters, want)
	}
}
