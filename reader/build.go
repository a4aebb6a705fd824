package reader

import (
	"cmp"
	"context"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/live"
	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/output"
	"awr/reader/internal/blocks"
	"awr/reader/internal/budget"
	"awr/reader/internal/clean"
	"awr/reader/internal/dom"
	"awr/reader/internal/formats"
	"awr/reader/internal/formats/unpack"
	"awr/reader/internal/markdown"
	"awr/reader/internal/meta"
	"awr/reader/internal/region"
)

// minContent is the least text, in Latin letters and outside links, of real main content.
const minContent = 200

// lowestHeading is the level below which reference entries start their sections.
const lowestHeading = 6

// maxTitle is the most characters of a heading that stands in for the title.
const maxTitle = 300

// source is bytes to convert, with their origin.
type source struct {
	body        []byte
	contentType string
	name        string
	url         string
	status      int
	rendered    bool
	// refresh is the server's Refresh header.
	refresh string
	// tab is set if the body is the capture of a live tab.
	tab live.Tab
	// pages counts those of a document.
	pages int
}

// draft is a converted page with the signs that decide whether it is the real one.
type draft struct {
	*Page
	dynamic, empty bool
	// refresh is where the page sends its visitors at once.
	refresh string
	traits  Traits
}

func (c *conversion) decode(s source) (*formats.Document, error) {
	return formats.Decode(formats.Source{Body: s.body, ContentType: s.contentType, Name: s.name, Charset: c.Charset})
}

// build converts a decoded source, unless ctx or the conversion's time ends first.
func (c *conversion) build(ctx context.Context, s source, decoded *formats.Document) (d *draft, err error) {
	if prepare := decoded.Format.Prepare; prepare != nil {
		if err := c.untimed(ctx, prepare); err != nil {
			return nil, err
		}
	}
	unpacked := &unpack.Job{}
	if decoded.Format.Unpack != nil {
		if unpacked, err = c.unpack(ctx, decoded); err != nil {
			return nil, err
		}
		unpacked.Out.EndLists()
		decoded.Body, s.pages = unpacked.Out.Bytes(), unpacked.Pages
	}
	ctx, cancel := context.WithDeadline(ctx, c.deadline)
	defer cancel()
	err = budget.Run(ctx, len(decoded.Body), func(b *budget.Budget) (err error) {
		d, err = c.runStages(b, s, decoded)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, note := range unpacked.Notes {
		d.note(Note{NoteKind(note.Kind), note.Text, note.Advice})
	}
	return d, nil
}

// untimed does set-up whose time does not count toward the limit.
func (c *conversion) untimed(ctx context.Context, setUp func(context.Context) error) error {
	started := time.Now()
	err := setUp(ctx)
	c.deadline = c.deadline.Add(time.Since(started))
	return err
}

// runStages takes a source through every stage: parse, clean, split, sort and write.
func (c *conversion) runStages(b *budget.Budget, s source, decoded *formats.Document) (*draft, error) {
	root, err := decoded.Tree(b)
	if err != nil {
		return nil, err
	}
	if s.tab != nil {
		clean.Mask(root, s.tab)
	}
	info := meta.Read(root)
	info.ReadRefresh(s.refresh)
	base, resolver := s.url, weburl.NewResolver(s.url, decoded.Charset)
	clean.ChargeAddress(b, info.Base)
	if own, ok := resolver.Resolve(info.Base); ok && info.Base != "" && (weburl.IsWeb(own) || weburl.Scheme(own) == weburl.Scheme(s.url)) {
		base, resolver = own, weburl.NewResolver(own, decoded.Charset)
	}
	traits := Traits{Origin: weburl.Origin(s.url)}
	if info.Dynamic && !s.rendered && c.usesTriage() {
		traits.Traits = meta.TraitsOf(root, pathOf(s.url), resolver.Resolve)
	}
	options := clean.Options{URL: s.url, Base: base, Resolver: resolver, Rendered: s.rendered, Live: s.tab != nil, Budget: b}
	page := sortPage(root, options, decoded.Format == formats.HTML, info.Kind)
	length := page.mainLength()
	if length < maxTeaser && s.tab == nil {
		page = page.orLinkedBody(info.Body(), decoded, options)
	}
	d := &draft{
		Page: &Page{
			ID: c.PageID, Title: cmp.Or(info.Title, fallbackTitle(s, page.doc)), SourceURL: s.url, Status: s.status, Pages: s.pages,
			Author: info.Author, Published: info.Published, Description: info.Description, Language: info.Language,
		},
		dynamic: info.Dynamic,
		empty:   length < minContent,
		traits:  traits,
	}
	if d.Visit.readRobots(info.Robots...); info.Canonical != "" {
		clean.ChargeAddress(b, info.Canonical)
		d.Visit.Canonical, _ = resolver.Resolve(info.Canonical)
	}
	if err := d.write(b, page.doc, page.layout, page.regions, s.tab); err != nil {
		return nil, err
	}
	if info.Redirect != "" {
		clean.ChargeAddress(b, info.Redirect)
		d.refresh, _ = resolver.Resolve(info.Redirect)
	}
	if decoded.Format == formats.HTML && len(page.layout.Blocks) < 40 {
		fields := slices.DeleteFunc(slices.Clone(d.Elements), func(e Element) bool { return e.Type == clean.Button || e.InputType == "checkbox" })
		d.BotWall = info.BotWall(text.Line(dom.Text(page.doc.Root)), len(fields), s.status >= http.StatusBadRequest)
	}
	if page.fromLinkedData {
		d.note(NoteLinkedData.Notef("The HTML has no body text, so the main content comes from the page's JSON-LD."))
	}
	d.noteLosses(s, decoded, page.doc)
	if s.tab == nil {
		d.noteFragment()
	}
	return d, nil
}

func fallbackTitle(s source, doc *clean.Document) string {
	if heading := dom.Find(doc.Root, atom.H1); heading != nil && text.HasWord(dom.Text(heading)) {
		return text.Clip(text.Line(dom.Text(heading)), maxTitle)
	}
	if name := text.Line(filepath.Base(s.name)); text.HasWord(name) {
		return name
	}
	return cmp.Or(weburl.Host(s.url), "Untitled")
}

func (d *draft) noteLosses(s source, decoded *formats.Document, doc *clean.Document) {
	if d.BotWall != "" {
		d.note(NoteBotWall.Notef("This is a bot wall (%s), not the page behind it. awr solves no CAPTCHA.", d.BotWall))
	}
	if decoded.Garbled || decoded.Guessed {
		cause := "The source names no charset, so it was read as %s."
		if decoded.Garbled {
			cause = "Some text did not decode as %s."
		}
		d.note(NoteCharset.Notef(cause, decoded.Charset).WithAdvice("If it is garbled, set %s to the right one.", output.Setting("charset")))
	}
	if doc.UnreadFrames == 1 {
		d.note(NoteUnread.Notef("1 frame was not read."))
	} else if doc.UnreadFrames > 1 {
		d.note(NoteUnread.Notef("%d frames were not read.", doc.UnreadFrames))
	}
	if len(d.Regions) == 0 && d.BotWall == "" {
		if d.dynamic && !s.rendered {
			d.note(NoteEmpty.Notef("The HTML shows nothing.").WithAdvice("Scripts may draw the page: try %s.", output.Setting("render always")))
		} else {
			d.note(NoteEmpty.Notef("The page shows nothing."))
		}
	}
}

// write converts the blocks region by region, which numbers the IDs in reading order.
func (p *Page) write(b *budget.Budget, doc *clean.Document, layout *blocks.Layout, regions []region.Region, tab live.Tab) error {
	writer := markdown.NewWriter(doc)
	writer.Tab, writer.Budget = tab, b
	for r := range region.Count {
		var tree sectionTree
		// Many sites repeat their menus for small screens.
		menus := map[string]bool{}
		for i, block := range layout.Blocks {
			if regions[i] != r {
				continue
			}
			level := dom.HeadingLevel(block.Node)
			if depth := clean.EntryDepth(block.Node); depth > 0 && r == region.Main {
				level, block.Node.DataAtom = lowestHeading+depth, atom.H6
			}
			written, marks, err := writer.Block(block.Node)
			if err != nil {
				return err
			}
			if r != region.Main && block.Links > 0 && block.Kind != blocks.Heading {
				if menus[written] {
					continue
				}
				menus[written] = true
			}
			own := Block{Type: string(block.Kind), Markdown: written, Marks: marks}
			if p.Pages > 0 {
				own.Anchor, own.Turns = pagesOf(block.Node)
			}
			own.Anchor = cmp.Or(own.Anchor, clean.AnchorOf(block.Node))
			tree.add(own, level)
		}
		if content := tree.close(); len(content.Blocks)+len(content.Sections) > 0 {
			p.Regions = append(p.Regions, Region{Name: r.String(), Blocks: content.Blocks, Sections: content.Sections})
		}
	}
	p.Links = make([]Link, len(writer.Links))
	for i, link := range writer.Links {
		b.Check()
		p.Links[i] = Link{ID: link.ID, Text: link.Text, URL: link.URL, Kind: linkKind(link.URL, p.SourceURL), SourcePath: sourcePath(link.Source)}
	}
	for _, c := range writer.Controls {
		p.Elements = append(p.Elements, Element{
			ID: c.ID, Type: c.Type, Text: c.Label, InputType: c.InputType, Name: c.Name, Value: c.Value, Options: c.Options,
			Checked: c.Checked, Disabled: c.Disabled, Required: c.Required, ReadOnly: c.ReadOnly,
		})
	}
	return nil
}

// sectionTree nests blocks under their headings. Levels are closed up, so that a region's
// outermost headings are "###" whatever tags the page chose.
type sectionTree struct {
	root Section
	open []Section
	// tagLevels has the level that the page gave each open section.
	tagLevels []int
}

func (t *sectionTree) add(block Block, tagLevel int) {
	switch {
	case block.Markdown == "":
	case tagLevel > 0:
		t.closeFrom(tagLevel)
		t.open = append(t.open, Section{Heading: block.Markdown, Marks: block.Marks, Anchor: block.Anchor, Level: min(3+len(t.open), 6)})
		t.tagLevels = append(t.tagLevels, tagLevel)
	default:
		t.innermost().Blocks = append(t.innermost().Blocks, block)
	}
}

func (t *sectionTree) innermost() *Section {
	if len(t.open) == 0 {
		return &t.root
	}
	return &t.open[len(t.open)-1]
}

func (t *sectionTree) closeFrom(tagLevel int) {
	for last := len(t.open) - 1; last >= 0 && t.tagLevels[last] >= tagLevel; last-- {
		done := t.open[last]
		t.open, t.tagLevels = t.open[:last], t.tagLevels[:last]
		t.innermost().Sections = append(t.innermost().Sections, done)
	}
}

func (t *sectionTree) close() Section {
	t.closeFrom(1)
	return t.root
}

// assetExtensions end the names of files that are downloaded or played rather than read.
const assetExtensions = " .pdf .zip .gz .tgz .tar .xz .7z .rar .dmg .exe .msi .apk .deb .rpm .iso .png .jpg .jpeg .gif .webp .avif .svg .ico" +
	" .mp3 .wav .ogg .mp4 .webm .mov .doc .docx .xls .xlsx .ppt .pptx .hwp .csv .epub .ics .css .woff .woff2 "

func linkKind(target, page string) string {
	address, _, _ := strings.Cut(weburl.WithoutFragment(target), "?")
	extension := filepath.Ext(strings.TrimPrefix(address, weburl.Origin(address)))
	switch scheme := weburl.Scheme(target); {
	case scheme == "mailto" || scheme == "tel" || scheme == "sms":
		return "contact"
	case strings.Contains(target, "#") && weburl.WithoutFragment(target) == weburl.WithoutFragment(page):
		return "anchor"
	case extension != "" && strings.Contains(assetExtensions, " "+strings.ToLower(extension)+" "):
		return "asset"
	case scheme == "" && !strings.HasPrefix(target, "//"), weburl.Origin(target) != "" && weburl.Origin(target) == weburl.Origin(page):
		return "internal"
	}
	return "external"
}

// sourcePath says where an element is, from the nearest ID or at most four levels up.
func sourcePath(n *html.Node) string {
	steps := make([]string, 0, 4)
	for ; n != nil && n.Data != "html" && len(steps) < cap(steps); n = n.Parent {
		if id := dom.Attr(n, "id"); id != "" {
			steps = append(steps, n.Data+"#"+text.Clip(text.Line(id), 60))
			break
		}
		if n.Data != "" {
			steps = append(steps, text.Clip(n.Data, 60))
		}
	}
	slices.Reverse(steps)
	return strings.Join(steps, " > ")
}
