// Package office has what Word, Excel and PowerPoint files share: their parts, drawings, charts and
// equations.
package office

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"awr/internal/base/text"
	"awr/reader/internal/formats/archive"
	"awr/reader/internal/formats/unpack"
)

// Package is an open Office file. The first fault in any part is kept, for [Package.Close].
type Package struct {
	*archive.Archive
	job   *unpack.Job
	parts map[string]*Part
	err   error
	// Embedded counts the objects of other programs, which are not read.
	Embedded int
}

// Part is an XML file of a package, with what it refers to. A nil one is empty.
type Part struct {
	Name    string
	Package *Package
	root    *archive.Node
	// relations are in their order, and by ID.
	relations []*archive.Node
	byID      map[string]*archive.Node
}

// Open starts a job's HTML with the file's title and author, and returns its main part.
func Open(job *unpack.Job) (*Part, error) {
	zipped, err := archive.Open(job.Budget, job.Source)
	if err != nil {
		return nil, err
	}
	p := &Package{Archive: zipped, job: job, parts: map[string]*Part{}}
	top := p.part("")
	main := top.First("officeDocument")
	if main == nil {
		return nil, cmp.Or(p.err, archive.Damaged(errors.New("it has no main part")))
	}
	facts := top.First("core-properties").Root()
	title := facts.Get("title").Text()
	if title == "PowerPoint Presentation" || title == "Word Document" {
		title = ""
	}
	author := facts.Get("creator").Text()
	if author == "openpyxl" || author == "python-docx" || author == "Apache POI" {
		author = ""
	}
	job.Out.Head(title, author, "")
	return main, nil
}

// Close returns the first fault, and notes what was not read.
func (p *Package) Close() error {
	if p.Embedded > 0 {
		p.job.Notef(unpack.Unread, "Embedded files or objects were not read: %d.", p.Embedded)
	}
	return cmp.Or(p.err, p.job.CheckSize())
}

// Fail keeps the first fault.
func (p *Package) Fail(err error) { p.err = cmp.Or(p.err, err) }

// Failed reports whether there has been a fault, or the HTML is past its limit.
func (p *Package) Failed() bool { return p.err != nil || p.job.CheckSize() != nil }

func (p *Package) part(name string) *Part {
	if known := p.parts[name]; known != nil {
		return known
	}
	part := &Part{Name: name, Package: p, byID: map[string]*archive.Node{}}
	p.parts[name] = part
	if folder, file := path.Split(name); p.Has(folder + "_rels/" + file + ".rels") {
		list, err := p.Tree(folder + "_rels/" + file + ".rels")
		p.Fail(err)
		for relation := range list.Each("Relationship") {
			part.relations, part.byID[relation.Attr("Id")] = append(part.relations, relation), relation
		}
	}
	return part
}

// Root returns the part's XML.
func (p *Part) Root() *archive.Node {
	if p == nil {
		return nil
	}
	if p.root == nil && p.Package.err == nil {
		var err error
		p.root, err = p.Package.Tree(p.Name)
		p.Package.Fail(err)
	}
	return p.root
}

func (p *Part) follow(relation *archive.Node) *Part {
	name := archive.Resolve(p.Name, relation.Attr("Target"))
	if relation == nil || relation.Attr("TargetMode") == "External" || !p.Package.Has(name) {
		return nil
	}
	return p.Package.part(name)
}

// Related returns the part that an ID refers to, if it is there.
func (p *Part) Related(id string) *Part {
	if p == nil {
		return nil
	}
	return p.follow(p.byID[id])
}

// All returns the parts that p refers to as a kind, such as "styles".
func (p *Part) All(kind string) (parts []*Part) {
	for i := 0; p != nil && i < len(p.relations); i++ {
		if !strings.HasSuffix(p.relations[i].Attr("Type"), "/"+kind) {
			continue
		}
		if part := p.follow(p.relations[i]); part != nil {
			parts = append(parts, part)
		}
	}
	return parts
}

// First returns one of [Part.All].
func (p *Part) First(kind string) *Part { return cmp.Or(p.All(kind)...) }

// Link returns the outside address that an ID refers to, or "".
func (p *Part) Link(id string) string {
	if p == nil || p.byID[id].Attr("TargetMode") != "External" {
		return ""
	}
	address := p.byID[id].Attr("Target")
	p.Package.Budget.Spend(len(address), "the addresses of its links")
	return address
}

// Chosen returns what stands for an element that offers a reader several forms, and else the element.
func Chosen(n *archive.Node) *archive.Node {
	if n.Name == "AlternateContent" {
		return cmp.Or(n.Get("Choice"), n.Get("Fallback"), n)
	}
	return n
}

// Comment returns the markup of what someone has remarked, with the day of a time in ISO 8601.
func Comment(author, time, markup string) string {
	day, _, _ := strings.Cut(time, "T")
	if author = strings.Trim(author+", "+day, ", "); author == "" {
		return markup
	}
	return "<b>" + unpack.Escape(text.Clip(author, 100)) + ":</b> " + markup
}

// IsMonospace recognises the fonts that code is set in.
func IsMonospace(font string) bool { return monospace().MatchString(font) }

var monospace = text.Pattern(`(?i)courier|consolas|\bmono\b|menlo|monaco|console|typewriter|\bcode\b`)
