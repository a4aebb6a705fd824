package reader

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"awr/output"
)

// ResolveLink looks up a link of a page that was saved in stateDir, or in the folder there
// that is named after the page. It accepts "L23", "l23" and "[L23]".
func ResolveLink(ctx context.Context, stateDir, pageID, linkID string) (Link, error) {
	if err := ctx.Err(); err != nil {
		return Link{}, err
	}
	_, link, err := findLink(stateDir, pageID, linkID)
	return link, err
}

// LoadPage reads a page that was saved in stateDir, or in the folder there that is named
// after it. The page is whole, whatever view it was saved with, but has no screenshot.
func LoadPage(ctx context.Context, stateDir, pageID string) (*Page, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return loadPage(stateDir, pageID)
}

// LoadFolder is [LoadPage] for whichever page was saved in dir itself. With none, the error is [fs.ErrNotExist].
func LoadFolder(ctx context.Context, dir string) (*Page, error) {
	saved, files, err := readRegistry(dir, pageFile, elementsFile)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	return decodePage(dir, saved, files)
}

// LoadLinks reads only the links of a page that was saved in dir itself.
func LoadLinks(dir string) ([]Link, error) {
	saved, _, err := readRegistry(dir)
	if err != nil {
		return nil, err
	}
	return slices.Collect(maps.Values(saved.Links)), nil
}

func loadPage(stateDir, pageID string) (*Page, error) {
	saved, files, err := findPage(stateDir, pageID, pageFile, elementsFile)
	if err != nil {
		return nil, err
	}
	return decodePage(stateDir, saved, files)
}

func decodePage(stateDir string, saved *registry, files [][]byte) (*Page, error) {
	var (
		page struct {
			Page
			additions
		}
		controls struct {
			Elements inOrder[Element] `json:"elements"`
		}
	)
	err := errors.Join(decodeJSON(files[0], &page), decodeJSON(files[1], &controls))
	if err == nil && (page.ID != saved.PageID || !page.wellFormed()) {
		err = errors.New(pageFile + " is damaged")
	}
	if err != nil {
		return nil, output.Failed.Errorf("cannot read the page %s in %s: %w", saved.PageID, stateDir, err).WithHint("Convert the page again.")
	}
	if page.NoteDetails != nil {
		page.Notes = page.NoteDetails
	}
	if !page.Marked {
		for _, region := range page.Regions {
			addMarks(region.Blocks, region.Sections)
		}
	}
	page.Elements = controls.Elements
	page.Links = slices.SortedFunc(maps.Values(saved.Links), func(a, b Link) int {
		return cmp.Or(len(a.ID)-len(b.ID), strings.Compare(a.ID, b.ID))
	})
	return &page.Page, nil
}

func (p *Page) wellFormed() bool {
	var isBad func(Section) bool
	isBad = func(s Section) bool { return s.Level < 3 || s.Level > 6 || slices.ContainsFunc(s.Sections, isBad) }
	return !slices.ContainsFunc(p.Regions, func(r Region) bool { return slices.ContainsFunc(r.Sections, isBad) })
}

// inOrder is the values of a JSON object, in the order that they were written.
type inOrder[T any] []T

func (list *inOrder[T]) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return errors.New("a registry is not an object")
	}
	for decoder.More() {
		var value T
		_, _ = decoder.Token() // The key. The caller has checked the syntax.
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		*list = append(*list, value)
	}
	return nil
}

// registry is the content of links.json.
type registry struct {
	Version   int             `json:"version"`
	PageID    string          `json:"pageId"`
	SourceURL string          `json:"sourceUrl"`
	Links     map[string]Link `json:"links"`
}

var linkIDPattern = regexp.MustCompile(`^L\d+$`)

// findLink returns a link and the address of the page that holds it.
func findLink(stateDir, pageID, linkID string) (from string, link Link, err error) {
	id := strings.ToUpper(strings.Trim(linkID, "[] "))
	if !linkIDPattern.MatchString(id) {
		return "", Link{}, output.Usage.Errorf("%q is not a link ID", linkID).WithHint("Link IDs look like L23. Controls are listed in elements.json.")
	}
	saved, _, err := findPage(stateDir, pageID)
	if err != nil {
		return "", Link{}, err
	}
	link, ok := saved.Links[id]
	switch {
	case ok:
		return saved.SourceURL, link, nil
	case len(saved.Links) == 0:
		return "", Link{}, output.NotFound.Errorf("%s has no link %s: it has no links at all", saved.PageID, id)
	default:
		return "", Link{}, output.NotFound.Errorf("%s has no link %s: its links are L1 to L%d", saved.PageID, id, len(saved.Links))
	}
}

// findPage reads the registry of a saved page, and any other files of the same save. If
// both places that may hold the page do, the later save counts.
func findPage(stateDir, pageID string, others ...string) (*registry, [][]byte, error) {
	id, err := parsePageID(pageID)
	if err != nil {
		return nil, nil, err
	}
	dirs := []string{filepath.Join(stateDir, id), stateDir}
	if savedAt(dirs[1]).After(savedAt(dirs[0])) {
		dirs[0], dirs[1] = dirs[1], dirs[0]
	}
	var failure error
	for _, dir := range dirs {
		saved, contents, err := readRegistry(dir, others...)
		if err == nil && saved.PageID == id {
			return saved, contents, nil
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) && failure == nil {
			failure = err
		}
	}
	if failure != nil {
		return nil, nil, failure
	}
	missing := output.NotFound.Errorf("no page %s in %s", id, stateDir)
	if ids, err := savedPageIDs(stateDir); err != nil {
		return nil, nil, err
	} else if len(ids) > 0 {
		return nil, nil, missing.WithHint("It holds %s.", listIDs(ids))
	}
	return nil, nil, missing.WithHint("Pass %s the folder that '%s' wrote.", output.Setting("state"), output.Command("convert %s", output.Setting("out")))
}

func savedAt(dir string) time.Time {
	if info, err := os.Stat(filepath.Join(dir, linksFile)); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

func readRegistry(dir string, others ...string) (*registry, [][]byte, error) {
	contents, err := output.ReadFiles(dir, markdownFile, append([]string{linksFile}, others...)...)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	var saved registry
	if err == nil {
		err = decodeJSON(contents[0], &saved)
	}
	if err != nil {
		return nil, nil, output.Failed.Errorf("cannot read the page in %s: %w", dir, err).WithHint("Convert the page again.")
	}
	if saved.Version > formatVersion {
		return nil, nil, output.Unsupported.Errorf("the page in %s has format version %d", dir, saved.Version).WithHint("Upgrade awr.")
	}
	return &saved, contents[1:], nil
}

// decodeJSON allows the byte order mark that some editors add.
func decodeJSON(data []byte, value any) error {
	return json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), value)
}

// savedPageIDs lists the pages in stateDir, and the folders claimed for pages to come.
func savedPageIDs(stateDir string) ([]string, error) {
	var ids []string
	if saved, _, err := readRegistry(stateDir); err == nil {
		ids = append(ids, saved.PageID)
	}
	entries, err := os.ReadDir(stateDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, output.Failed.Errorf("cannot list the saved pages: %w", err).WithHint("Check the folder's permissions, or choose another.")
	}
	for _, entry := range entries {
		if numberedIDPattern.MatchString(entry.Name()) {
			ids = append(ids, entry.Name())
		}
	}
	return ids, nil
}

func listIDs(ids []string) string {
	const shown = 10
	if len(ids) > shown {
		return strings.Join(ids[:shown], ", ") + " and " + strconv.Itoa(len(ids)-shown) + " more"
	}
	return strings.Join(ids, ", ")
}

// nextPageID also passes over the IDs that a batch holds for sources which have no page yet.
func nextPageID(stateDir string) (string, error) {
	ids, err := savedPageIDs(stateDir)
	if err != nil {
		return "", err
	}
	for record := range output.ReadJSONL[struct{ PageID string }](filepath.Join(stateDir, "index.jsonl")) {
		ids = append(ids, record.PageID)
	}
	highest := int64(0)
	for _, id := range ids {
		if number, err := strconv.ParseInt(strings.TrimLeft(id, "Pp"), 10, 62); err == nil {
			highest = max(highest, number)
		}
	}
	return "P" + strconv.FormatInt(highest+1, 10), nil
}
