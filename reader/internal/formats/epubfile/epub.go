// Package epubfile reads e-books.
package epubfile

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/url"
	"path"
	"strings"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/output"
	"awr/reader/internal/formats/archive"
	"awr/reader/internal/formats/htmlfile"
	"awr/reader/internal/formats/unpack"
)

type book struct {
	*archive.Archive
	job *unpack.Job
	// titles has the first that the table of contents gives each file.
	titles map[string]string
	// level is that of the last chapter's heading.
	level int
}

// Unpack implements [unpack.Func].
func Unpack(_ context.Context, job *unpack.Job) error {
	zipped, err := archive.Open(job.Budget, job.Source)
	if err != nil {
		return err
	}
	container, err := zipped.Tree("META-INF/container.xml")
	if err != nil {
		return err
	}
	listName := container.Find("rootfile").Attr("full-path")
	list, err := zipped.Tree(listName)
	if err != nil {
		return err
	}
	b, facts, files := &book{zipped, job, map[string]string{}, 2}, list.Get("metadata"), map[string]string{}
	job.Out.Head(facts.Find("title").Text(), facts.Texts("creator", ", "), facts.Find("date").Text())
	for item := range list.Get("manifest").Each("item") {
		name := archive.Resolve(listName, item.Attr("href"))
		if files[item.Attr("id")] = name; strings.Contains(item.Attr("properties"), "nav") || strings.Contains(item.Attr("media-type"), "dtbncx") {
			b.readContents(name)
		}
	}
	var missing []int
	locked, count := b.locked(), 0
	for entry := range list.Get("spine").Each("itemref") {
		name := files[entry.Attr("idref")]
		if count++; locked[name] {
			return output.Unsupported.Errorf("the e-book is encrypted, with DRM").WithHint("Get a copy without DRM from its publisher.")
		} else if !zipped.Has(name) {
			missing = append(missing, count)
		} else if err := b.writeChapter(name); err != nil {
			return archive.Damaged(err)
		}
	}
	if len(missing) == count {
		return archive.Damaged(errors.New("it has no chapters"))
	} else if len(missing) > 0 {
		job.Notef(unpack.Unread, "The e-book is damaged: it lacks its %s.", text.ListNumbers("part", missing))
	}
	return nil
}

// locked names the files that are encrypted, which may be just fonts.
func (b *book) locked() map[string]bool {
	locked := map[string]bool{}
	list, _ := b.Tree("META-INF/encryption.xml") // Most have none.
	for n := range list.All("CipherReference") {
		locked[archive.Resolve("", n.Attr("URI"))] = true
	}
	return locked
}

func (b *book) readContents(name string) {
	contents, _ := b.Tree(name) // A book reads without it.
	add := func(address, title string) {
		if file := archive.Resolve(name, weburl.WithoutFragment(address)); b.titles[file] == "" {
			b.titles[file] = title
		}
	}
	for link := range contents.Find("nav").All("a") {
		add(link.Attr("href"), link.Text()+link.Texts("span", " "))
	}
	var addPoints func(*archive.Node)
	addPoints = func(parent *archive.Node) {
		for point := range parent.Each("navPoint") {
			add(point.Get("content").Attr("src"), point.Get("navLabel", "text").Text())
			addPoints(point)
		}
	}
	addPoints(contents.Get("navMap"))
}

// anchorOf names a file's place in the one page that the book becomes.
func anchorOf(name string) string {
	return strings.NewReplacer("/", "-", " ", "-", "%", "-", "#", "-").Replace(strings.TrimSuffix(name, path.Ext(name)))
}

func (b *book) writeChapter(name string) error {
	file, err := b.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	const longest = 50 << 20
	source, err := io.ReadAll(io.LimitReader(text.NewReader(file), longest+1))
	switch {
	case err != nil:
		return err
	case len(source) > longest:
		return output.TooLarge.Errorf("a chapter is larger than the limit of %d MB", longest>>20)
	case !bytes.HasPrefix(source, []byte("<?xml")):
		source = append([]byte(`<?xml version="1.0"?>`), source...)
	}
	link := func(address string) string {
		target, err := url.Parse(address)
		if err != nil || target.Scheme != "" || target.Host != "" {
			return address
		}
		file := name
		if target.Path != "" {
			file = archive.Resolve(name, target.EscapedPath())
		}
		return strings.TrimSuffix("#"+anchorOf(file)+"-"+target.Fragment, "-")
	}
	markup, level, err := htmlfile.Embed(b.Budget, source, htmlfile.Embedding{Prefix: anchorOf(name) + "-", Link: link})
	out := &b.job.Out
	if out.Block(`<section id="` + unpack.Escape(anchorOf(name)) + `">`); level > 0 {
		b.level = level
	} else if !text.IsBlank(b.titles[name]) {
		out.Heading(b.level, "", unpack.Escape(text.Line(b.titles[name])))
	}
	out.Block(markup + "</section>")
	return errors.Join(err, b.job.CheckSize())
}
