package llm

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var testActions = []Action{
	{Name: "read_page", Description: "Read a page.", Fields: []Field{
		{Name: "page", Type: Integer},
		{Name: "order", Type: Nullable(Enum("new", "old"))},
		{Name: "notes", Type: ListOf(Object(Field{Name: "quote", Description: "Exact words.", Type: String}))},
	}},
	{Name: "done", Fields: []Field{{Name: "sure", Type: Boolean}}},
}

func TestClearRepliesAreAccepted(t *testing.T) {
	const args = `{"action":"read_page","notes":[],"order":null,"page":3}`
	const clean = `{"decision":` + args + `}`
	for _, reply := range []string{
		clean, args, clean + clean, "[" + clean + "]", "```json\n" + clean + "\n```",
		"Given {this} and {\"a\": 1}, I say " + clean + " Done.",
		"Maybe {\"action\":\"done\"}\n</think>\n" + clean,
		`{"decision":{"Action":"readPage","page":"3","extra":1}}`,
		`{"decision":{"action":"read_page","page":3.0,"order":"","notes":null}}`,
	} {
		if got, err := decide(reply, testActions); err != nil || got.Action != "read_page" || string(got.Args) != args {
			t.Errorf("%s gave %s, %v", reply, got.Args, err)
		}
	}
}

func TestBadRepliesSayWhy(t *testing.T) {
	for reply, reason := range map[string]string{
		`I will read it.`:                                           "no JSON object",
		`{"decision": {"action": "done"`:                            "not valid JSON",
		`{"decision": {action: 1}}`:                                 "not valid JSON",
		`{"answer": 1}`:                                             `no "decision"`,
		`{"decision": {}}`:                                          `no "action"`,
		`{"action": "fly"}`:                                         `"fly" is not available now. Choose one of: read_page, done`,
		`{"action": "done"}`:                                        `sure is missing`,
		`{"action":"read_page","page":1.5}`:                         `page must be of type integer`,
		`{"action":"read_page","page":1e99}`:                        `page must be of type integer`,
		`{"action":"read_page","page":1,"order":"best"}`:            `order must be one of "new", "old", not "best". The shape`,
		`{"action":"read_page","page":1,"notes":[{"quote":["a"]}]}`: `notes[0].quote must be of type string`,
	} {
		_, err := decide(reply, testActions)
		if bad, ok := errors.AsType[*BadReply](err); !ok || !strings.Contains(bad.Reason, reason) {
			t.Errorf("%s gave %v, want %s", reply, err, reason)
		}
	}
}

func TestAnyReplyIsRefusedOrCanonical(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"{", "}", "[", "]", ",", `"`, "\xff", "null", "1", `{"decision":`, `{"action":"done","sure":`, `"true"}`,
		`{"action":"read_page","page":2`, `,"notes":`, `{"quote":7}`, "\n</think>",
	})
	rapid.Check(t, func(t *rapid.T) {
		first, err := decide(strings.Join(rapid.SliceOfN(pieces, 0, 12).Draw(t, "reply"), ""), testActions)
		if _, bad := errors.AsType[*BadReply](err); bad {
			return
		}
		if second, err := decide(string(first.Args), testActions); err != nil || string(second.Args) != string(first.Args) {
			t.Fatalf("%s became %s, %v", first.Args, second.Args, err)
		}
	})
}

func TestTheSchemaKeepsTheOrderOfFields(t *testing.T) {
	const want = `{"type":"object","properties":{"decision":{"anyOf":[{"type":"object","properties":{"action":{"type":"string","enum":["go"]},` +
		`"why":{"description":"A reason.","anyOf":[{"type":"string"},{"type":"null"}]},"sure":{"type":"boolean"}},` +
		`"description":"Go.","required":["action","why","sure"],"additionalProperties":false}]}},"required":["decision"],"additionalProperties":false}`
	fields := []Field{{Name: "why", Description: "A reason.", Type: Nullable(String)}, {Name: "sure", Type: Boolean}}
	if got, _ := json.Marshal(schemaOf([]Action{{Name: "go", Description: "Go.", Fields: fields}})); string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestDescribe(t *testing.T) {
	const want = `
read_page: Read a page.
{"decision": {"action": "read_page", "page": integer, "order": "new" | "old" | null, "notes": [{"quote": string}, ...]}}
- notes[].quote: Exact words.

done
{"decision": {"action": "done", "sure": boolean}}
`
	if got := Describe(testActions); !strings.HasSuffix(got, want) {
		t.Errorf("got %s", got)
	}
}
