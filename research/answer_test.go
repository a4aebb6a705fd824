package research

import (
	"context"
	"slices"
	"strings"
	"testing"

	"awr/internal/base/schema"
	"awr/internal/llm/llmtest"
	"awr/internal/websearch"
	"awr/reader"
)

const limitsPage = `<title>Limits of Harbourbase</title><h1>Limits</h1>
<p>Version 9 was released on 3 March 2021 by Mara Ilves. A primary key cannot be null. Backups are kept for 30 days.
<h2 id=sizes>Sizes</h2><table><tr><th>Item<th>Upper limit<tr><td>relation size<td>32 TB<tr><td>field size<td>1 GB</table>
<h2 id=use>Use</h2><pre>CREATE TABLE fares (
    id int
);</pre>`

// limitsQuotes become E1 to E6.
var limitsQuotes = []string{
	"relation size | 32 TB", "1 GB", "Version 9 was released on 3 March 2021 by Mara Ilves", "A primary key cannot be null",
	"Backups are kept for 30 days", "CREATE TABLE fares (\n    id int\n);",
}

// answerFrom runs a question over limitsPage, with a lead that always writes the same.
func answerFrom(t *testing.T, written map[string]any, adjust func(*run), refused ...string) (*Result, []llmtest.Call) {
	t.Helper()
	server := llmtest.Start(func(call llmtest.Call) llmtest.Response {
		switch {
		case call.IsJudge():
			return call.Judge(refused...)
		case call.IsLead() && call.Quoting() != "":
			return llmtest.Decide("done", written)
		case call.IsLead():
			return llmtest.Decide("delegate", map[string]any{"task": "Find the limits", "open": "R1"})
		}
		var findings []any
		for _, quote := range append(slices.Clone(limitsQuotes), "Backups") {
			findings = append(findings, llmtest.Finding("A limit", "P1", quote))
		}
		return llmtest.Report(findings...)
	})
	defer server.Close()
	r, _ := newTestRun(t, server, DefaultLimits(), nil)
	r.library.list([]websearch.Result{{URL: "https://site.example/limits"}})
	r.library.fetch = func(ctx context.Context, address string, _ func(string) error) (*reader.Page, error) {
		return reader.ConvertHTML(ctx, limitsPage, address, reader.Options{})
	}
	if adjust != nil {
		adjust(r)
	}
	result, err := r.answer(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result, server.Calls()
}

// The judge here agrees with everything, so only code stands in the way.
func TestNoLieThatCodeCanCheckIsCited(t *testing.T) {
	for name, lie := range map[string]string{
		"a wrong number":           "A table can be at most 64 TB. [E1]",
		"a wrong unit":             "A table can be at most 32 PB. [E1]",
		"a number in words":        "Backups are kept for ninety days. [E5]",
		"a wrong date":             "Version 9 came out on 3 May 2021. [E3]",
		"a wrong name":             "Version 9 was released by Tomas Berg. [E3]",
		"a dropped denial":         "A primary key can be null. [E4]",
		"an added denial":          "Backups are not kept for 30 days. [E5]",
		"a quote of one word":      "Backups are encrypted. [E7]",
		"an invented ID":           "Backups are kept for 30 days. [E5][E42]",
		"another row's figure":     "A field holds 32 TB. [E2]",
		"wrong arithmetic":         "That is 32 TB × 1024 = 64,000 GB. [E1]",
		"no citation":              "A row holds 400 columns.",
		"a mark of its own":        "A row holds 400 columns. [1]",
		"a figure as a row's name": "| Limit | Item |\n|---|---|\n| 64 PB | table |",
		"a wrong unit in a header": "| Item | Limit in PB |\n|---|---|\n| Table | 32 [E1] |",
		"a figure in a heading":    "## 64 PB at most",
		"a figure in plain output": "```text\nLimit: 64 PB\n```\n[E1]",
		"a wrong figure in cell":   "| Item | Limit |\n|---|---|\n| Field | 2 GB [E2] |",
	} {
		t.Run(name, func(t *testing.T) {
			result, _ := answerFrom(t, map[string]any{"answer": "A field holds 1 GB. [E2]\n\n" + lie}, nil)
			truth, rest, _ := strings.Cut(result.Answer, "\n\n")
			if truth != "A field holds 1 GB. [1]" || strings.Contains(rest, "[1]") || !strings.Contains(rest, unverified) || result.Status != Partial {
				t.Errorf("%s:\n%s", result.Status, result.Answer)
			}
		})
	}
}

func TestAJudgesNoIsObeyed(t *testing.T) {
	written := map[string]any{"answer": "A field holds 1 GB. [E2] Backups are kept for 30 days on tape. [E5]"}
	result, calls := answerFrom(t, written, nil, "tape")
	if want := "A field holds 1 GB. [1] Backups are kept for 30 days on tape. (unverified)"; result.Answer != want || result.Claims[1].Reason != "no quote says tape" {
		t.Errorf("got %q with %+v", result.Answer, result.Claims)
	}
	judged := slices.DeleteFunc(slices.Clone(calls), func(call llmtest.Call) bool { return !call.IsJudge() })
	if len(judged) != 1 || strings.Contains(judged[0].Text(), "Mara") || !strings.Contains(calls[len(calls)-1].Text(), "no quote says tape") {
		t.Errorf("the judge, asked %d times, saw more than the cited quotes, or its reason did not go back", len(judged))
	}
	result, calls = answerFrom(t, written, func(r *run) { r.noJudge = true })
	if slices.ContainsFunc(calls, llmtest.Call.IsJudge) || result.Claims[1].Verdict != Quoted || result.Status != Answered {
		t.Errorf("without a judge: %+v", result)
	}
}

func TestAReportKeepsItsMarkdown(t *testing.T) {
	const report = "### Sizes\n\n| Item | Limit |\n|---|---|\n| Table | 32 TB [E1] |\n| Field | 1 GB [E2] |\n\n" +
		"- That is 32 TB × 1024 = 32,768 GB. [E1]\n  - It has many sources. [E1][E2][E3][E4][E5][E6]\n\n```sql\nCREATE TABLE fares (\n    id int\n);\n```\n\n[E6]"
	result, _ := answerFrom(t, map[string]any{"answer": strings.TrimPrefix(report, "#")}, nil)
	if want := citation().ReplaceAllStringFunc(report, func(ids string) string { return strings.TrimRight(ids, "[]E0123456789") + "[1]" }); result.Answer != want || result.Status != Answered {
		t.Errorf("%s:\n%s\nwant:\n%s", result.Status, result.Answer, want)
	}
	if got := result.Claims[1].Quotes[0]; got.Row != "Item: field size; Upper limit: 1 GB" || got.URL != "https://site.example/limits#sizes" {
		t.Errorf("the cell's quote is %+v", got)
	}
	if got := result.Claims[3].Quotes; len(got) != 6 || !strings.HasSuffix(got[4].URL, ":~:text=Backups%20are%20kept%20for%2030%20days") {
		t.Errorf("the sixfold citation is %+v", got)
	}
}

func TestTrueAnswersInAwkwardShapesPass(t *testing.T) {
	for written, want := range map[string]string{
		"## Top 2 limits\nThere are 2:\n- **Table** [E1]: 32 TB":                                               "### Top 2 limits\nThere are 2:\n- **Table**: [1] 32 TB [1]",
		"| Item | Limit | Source |\n|-|-|-|\n| 1 | 32 TB | [E1-E2] |":                                          "| Item | Limit | Source |\n|-|-|-|\n| 1 | 32 TB | [1] |",
		"1. Make it. [E6]\n   ```sh\n   psql postgresql://me@db.example.com/x\n   ```\n   [E6]\n2. Done. [E6]": "1. Make it. [1]\n   ```sh\n   psql postgresql://me@db.example.com/x\n   ```\n\n   [1]\n\n2. Done. [1]",
	} {
		if result, _ := answerFrom(t, map[string]any{"answer": written}, nil); result.Answer != want || result.Status != Answered {
			t.Errorf("%s:\n%s\nwant:\n%s", result.Status, result.Answer, want)
		}
	}
}

func TestDataFitsItsSchemaAndHasEvidence(t *testing.T) {
	withSchema := func(r *run) {
		r.schema, _ = schema.Read([]byte(`{"type": "object", "required": ["days"], "properties": {"days": {"type": "integer"}, "by": {"type": "string"}}}`))
	}
	for data, want := range map[string]string{
		`{"days": 30}`:                     "",
		`{"days": 31}`:                     "The data's /days is unverified",
		`{"days": 30, "by": "Mara Ilves"}`: "The data's /by is unverified: it cites no evidence",
		`{"days": "30"}`:                   "There is no data: it does not fit the schema: days must",
	} {
		result, _ := answerFrom(t, map[string]any{
			"answer": "Backups are kept for 30 days. [E5]", "data": data, "data_evidence": []any{map[string]any{"path": "/days", "evidence": []string{"E5"}}},
		}, withSchema)
		gaps := strings.Join(result.Gaps, "\n")
		if !strings.Contains(gaps, want) || (result.Status == Answered) != (want == "") || (result.Data == nil) != strings.HasPrefix(want, "There is no") {
			t.Errorf("%s gave %s, %s and the gaps %q", data, result.Status, result.Data, gaps)
		}
	}
}
