package clean

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/live"
	"awr/internal/base/text"
	"awr/reader/internal/dom"
)

// Mark is what a live tab says of a link or a control. Other pages have none.
type Mark struct {
	Key string
	// Called is the tab's name for it.
	Called string
	// State is such as "collapsed" or "checked, covered".
	State string
}

var (
	// wordyAttributes hold text that may reach page.md.
	wordyAttributes = []string{"value", "alt", "title", "aria-label", "placeholder", "label", "name", "content", "href", "src", live.NameAttribute, live.ValueAttribute, live.CodeAttribute}
	// controlAttributes go from a scripted element to the standard control that stands for it.
	controlAttributes = []string{"aria-pressed", "aria-selected", "aria-disabled", "aria-required", "disabled"}
)

// Mask hides a tab's secrets in its capture, before anything is clipped or escaped.
func Mask(root *html.Node, tab live.Tab) {
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			n.Data = tab.Mask(n.Data)
		}
		for i, attr := range n.Attr {
			if slices.Contains(wordyAttributes, attr.Key) {
				n.Attr[i].Val = tab.Mask(attr.Val)
			}
		}
	}
}

// adoptLive rewrites a tab's capture so that what the tab found to be a control, and nothing
// else, reads as one. Dialogs move to the end, out of any list or table.
func (c *cleaner) adoptLive() {
	c.marks = map[*html.Node]Mark{}
	for _, n := range slices.Collect(dom.Elements(c.Root)) {
		if dom.Has(n, live.DialogAttribute) {
			n.Parent.RemoveChild(n)
			c.Root.AppendChild(n)
			n.DataAtom = atom.Dialog
			dom.Set(n, "open", "")
			c.Dialogs = append(c.Dialogs, n)
		}
		control := n
		switch kind := dom.Attr(n, live.KindAttribute); {
		case dom.Has(n, live.CodeAttribute):
			control = standInEditor(n)
		case n.DataAtom == atom.Textarea && kind != "":
			setLinesApart(n)
		case kind == "link", dom.Is(n, atom.Input, atom.Textarea, atom.Select):
		case kind == Button && n.DataAtom != atom.Button:
			control = standInButton(n)
		case kind == Select:
			control = standInSelect(n)
		case kind == Input:
			control = standInField(n)
		}
		if n.DataAtom == atom.A && !dom.Has(n, live.KeyAttribute) {
			n.DataAtom = atom.Span
		}
		if key := dom.Attr(n, live.KeyAttribute); key != "" {
			c.marks[control] = Mark{key, text.Clip(text.Line(dom.Attr(n, live.NameAttribute)), maxName), dom.Attr(n, live.StateAttribute)}
		}
		n.Attr = slices.DeleteFunc(n.Attr, func(attr html.Attribute) bool {
			isRole := attr.Key == "role" && (roleKinds[attr.Val] == atom.Button || fieldRole(n) != "" || isCellInCell(n))
			return isRole || attr.Key == "onclick" || attr.Key == "contenteditable" || attr.Key == "href" && control != n
		})
	}
}

// isCellInCell recognises the content of a grid's cell that has the cell's role too.
func isCellInCell(n *html.Node) bool {
	isCell := func(n *html.Node) bool {
		kind := roleKinds[dom.Attr(n, "role")]
		return kind == atom.Td || kind == atom.Th
	}
	for around := range n.Ancestors() {
		if !isCell(n) || dom.Attr(around, "role") == "row" || around.DataAtom == atom.Tr {
			break
		} else if isCell(around) {
			return true
		}
	}
	return false
}

func standIn(n *html.Node, kind atom.Atom) *html.Node {
	control := dom.NewElement(kind)
	for _, attr := range n.Attr {
		if slices.Contains(controlAttributes, attr.Key) {
			control.Attr = append(control.Attr, attr)
		}
	}
	if at := slices.IndexFunc(n.Attr, func(attr html.Attribute) bool { return attr.Key == "id" }); at >= 0 && n.Data == "button" {
		control.Attr, n.Attr = append(control.Attr, n.Attr[at]), slices.Delete(n.Attr, at, at+1) // Its label follows.
	}
	if dom.Attr(n, "aria-checked") == "true" {
		dom.Set(control, "checked", "")
	}
	return control
}

// standInButton puts a button where it keeps n's own shape, such as that of a row or a heading.
func standInButton(n *html.Node) *html.Node {
	button := standIn(n, atom.Button)
	switch {
	case n.DataAtom == atom.Tr || dom.Attr(n, "role") == "row":
		cell := n
		for child := range n.ChildNodes() {
			if child.Type == html.ElementNode && !isHidden(child) {
				cell = child
			}
		}
		dom.Set(n, live.NameAttribute, "row") // Its name is the row's text, which stands beside it.
		cell.AppendChild(button)
	case n.Namespace == "svg" && (n.DataAtom != atom.Svg || strings.Contains(dom.Attr(n, live.StateAttribute), "drop zone")):
		// A picture's content is not read, so its shapes stand before it.
		picture := n
		for picture.Parent.Namespace == "svg" && picture.DataAtom != atom.Svg {
			picture = picture.Parent
		}
		if !isHidden(n) && !isHidden(picture) {
			picture.Parent.InsertBefore(button, picture)
			if n != picture {
				n.FirstChild, n.LastChild = nil, nil
			}
		}
	case dom.Is(n, atom.Img, atom.Svg, atom.Area, atom.Table, atom.Ul, atom.Ol, atom.Dl, atom.Pre):
		if isHidden(n) {
			break
		}
		n.Parent.InsertBefore(button, n)
		n.Parent.RemoveChild(n)
		button.AppendChild(n)
	default:
		if dom.WrapChildren(n, button); n.DataAtom == atom.I {
			n.DataAtom = atom.Span // An icon, and no emphasis.
		}
	}
	return button
}

// standInField puts a standard field in a scripted one. Content that is more than a label or a
// short value stays in the text, after the field.
func standInField(n *html.Node) *html.Node {
	field, shown := standIn(n, atom.Input), visibleText(n, maxName)
	isShort := len(shown) < maxName
	if n.DataAtom == atom.Button {
		n.DataAtom = atom.Span
	}
	switch dom.Attr(n, "role") {
	case "checkbox", "switch", "menuitemcheckbox", "radio", "menuitemradio":
		dom.Set(field, "type", "checkbox")
		if role := dom.Attr(n, "role"); role == "radio" || role == "menuitemradio" {
			dom.Set(field, "type", "radio")
		}
		// One letter is its tick.
		isShort = isShort && isBareButton(n) && (says(dom.Attr(n, live.NameAttribute), shown) || len(shown) == 1)
	case "slider", "spinbutton":
		dom.Set(field, "type", "range")
		dom.Set(field, "value", dom.Attr(n, "aria-valuenow"))
	default:
		isShort = isShort && (n.FirstChild == nil || dom.NextElement(n.FirstChild) == nil) && (shown == "" || dom.Find(n, atom.Li, atom.Br) == nil)
		if field.DataAtom = atom.Textarea; isShort {
			dom.SetText(field, shown)
		}
	}
	if isShort {
		dom.SetText(n, " ")
	}
	n.InsertBefore(field, n.FirstChild)
	return field
}

// standInSelect puts a select in a scripted combo box or list box, in place of the choice that it shows.
func standInSelect(n *html.Node) *html.Node {
	list, value := standIn(n, atom.Select), dom.Attr(n, live.ValueAttribute)
	if n.DataAtom == atom.Button {
		n.DataAtom = atom.Span
	}
	if value != "" && value != dom.Attr(n, live.NameAttribute) {
		option := dom.NewElement(atom.Option)
		option.Attr = []html.Attribute{{Key: "selected"}, {Key: "hidden"}}
		dom.SetText(option, value)
		list.AppendChild(option)
	}
	for inner := n.FirstChild; inner != nil && value != ""; {
		next := dom.Skip(inner, n)
		switch role := dom.Attr(inner, "role"); {
		case isHidden(inner):
			listOptions(list, inner)
			inner.Parent.RemoveChild(inner)
		case role == "listbox" || role == "menu" || dom.Has(inner, live.KeyAttribute):
		case inner.Type == html.TextNode:
			inner.Data = " "
		default:
			next = dom.Next(inner, n)
		}
		inner = next
	}
	n.InsertBefore(list, n.FirstChild)
	return list
}

// listOptions gives a select the names of the items in a closed popup.
func listOptions(list, popup *html.Node) {
	for n := range dom.Elements(popup) {
		if kind := dom.Attr(n, live.KindAttribute); kind == Button || kind == "link" {
			option := dom.NewElement(atom.Option)
			dom.SetText(option, text.Clip(dom.Attr(n, live.NameAttribute), longestOption))
			list.AppendChild(option)
		}
	}
}

// longestOption cuts off the description that may follow an option's name.
const longestOption = 40

// standInEditor turns a code editor into a text area, and a listing of the lines that it draws.
func standInEditor(n *html.Node) *html.Node {
	field := standIn(n, atom.Textarea)
	n.DataAtom, n.FirstChild, n.LastChild = atom.Div, nil, nil
	n.Attr = slices.DeleteFunc(n.Attr, func(attr html.Attribute) bool { return attr.Key == "class" })
	n.AppendChild(field)
	n.AppendChild(listingOf(dom.Attr(n, live.CodeAttribute)))
	return field
}

// setLinesApart moves a text area's value to a listing after it, if one line cannot hold that.
func setLinesApart(field *html.Node) {
	value := dom.Text(field)
	if !strings.Contains(strings.TrimSpace(value), "\n") && len(value) <= maxName || isHidden(field) {
		return
	}
	field.FirstChild, field.LastChild = nil, nil
	last := field
	if field.Parent.DataAtom == atom.Label {
		last = field.Parent
	}
	last.Parent.InsertBefore(listingOf(value), last.NextSibling)
}

func listingOf(code string) *html.Node {
	listing := dom.NewElement(atom.Pre)
	dom.SetText(listing, code)
	return listing
}

// says reports whether a name holds all the letters and digits of some words, in order.
func says(name, words string) bool {
	return strings.Contains(strings.ToLower(text.Letters(name)), strings.ToLower(text.Letters(words)))
}
