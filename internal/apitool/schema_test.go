package apitool

import "testing"

func TestAllOfKeepsWhatEachPartSaysOfAProperty(t *testing.T) {
	part := func(key, value string) Schema { return Schema{"properties": Schema{"name": Schema{key: value}}} }
	properties, _ := new(Source).Properties(Schema{"allOf": []any{part("type", "string"), part("description", "A pet's")}})
	if name := properties["name"]; name["type"] != "string" || name["description"] != "A pet's" {
		t.Errorf("got %v", name)
	}
}

func TestABearerTokenIsNoRequiredArgument(t *testing.T) {
	for _, c := range []struct {
		auth     *Auth
		place    string
		required bool
	}{{&Auth{Kind: "bearer"}, "header", false}, {&Auth{Kind: "bearer"}, "path", true}, {nil, "query", true}} {
		tool := new(Source).NewHTTPTool(HTTP{Auth: c.auth}, []Input{{Parameter: Parameter{Name: "token", In: c.place}, Required: true}}, nil)
		if got := tool.Input["required"] != nil; got != c.required {
			t.Errorf("%+v: required is %t", c, got)
		}
	}
}
