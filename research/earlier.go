package research

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/output"
	"awr/reader"
)

// earlierAnswer is what a follow-up builds on.
type earlierAnswer struct {
	Question, Answer string
	Sources          []Source
	Pages            []string

	dir      string
	evidence []*evidence
	// ids has the ID of each page in dir.
	ids map[*reader.Page]string
}

// loadEarlier shelves the pages of a saved answer, which then cost nothing to open, and checks its quotes again.
func (l *library) loadEarlier(ctx context.Context, dir string) (*earlierAnswer, error) {
	earlier := &earlierAnswer{dir: dir, ids: map[*reader.Page]string{}}
	content, err := os.ReadFile(filepath.Join(dir, "answer.json"))
	if err == nil {
		content, err = text.Decode(content)
	}
	if err == nil {
		err = json.Unmarshal(content, earlier)
	}
	if err != nil {
		return nil, output.NotFound.Errorf("cannot read an answer in %s: %w", dir, err).WithHint("Name a folder that '%s' wrote.", output.Command("search %s", output.Setting("out")))
	}
	shelved := map[string]*source{}
	for _, id := range earlier.Pages {
		page, err := reader.LoadPage(ctx, dir, id)
		if err != nil {
			return nil, err
		}
		shelved[id] = l.shelve(newSource(page, page.SourceURL))
		earlier.ids[shelved[id].Page] = id
		l.fetches.offer(weburl.WithoutFragment(page.SourceURL), shelved[id])
	}
	for _, cited := range earlier.Sources {
		for i := 0; i < len(cited.Quotes) && shelved[cited.PageID] != nil; i++ {
			if e, _ := l.admit(shelved[cited.PageID], cited.Quotes[i]); e != nil {
				earlier.evidence = append(earlier.evidence, e)
			}
		}
	}
	return earlier, nil
}

func (l *library) describeEarlier(earlier *earlierAnswer) string {
	lines := []string{"Question: " + earlier.Question, "Answer: " + patterns().mark.ReplaceAllString(earlier.Answer, "")}
	for _, e := range earlier.evidence {
		lines = append(lines, e.String())
	}
	for _, s := range l.read() {
		lines = append(lines, "Page "+s.ID+": "+text.Clip(s.Title, 150))
	}
	return strings.Join(lines, "\n")
}
