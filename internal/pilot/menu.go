package pilot

import (
	"context"
	"slices"
	"strings"

	"awr/browser"
	"awr/internal/text"
	"awr/output"
)

// menuMap writes a line for each entry that opens others, as "Parent > [Child, Child]".
func menuMap(menus []browser.Menu, above string) (lines []string) {
	for _, menu := range menus {
		if len(menu.Children) == 0 {
			continue
		}
		var labels []string
		for _, child := range menu.Children {
			labels = append(labels, child.Label)
		}
		path := above + menu.Label + " > "
		lines = append(append(lines, path+"["+strings.Join(labels, ", ")+"]"), menuMap(menu.Children, path)...)
	}
	return lines
}

// entryAt returns the entry at the end of a path of labels, which may start at any level.
func entryAt(menus []browser.Menu, path []string) *browser.Menu {
	for i, menu := range menus {
		if !strings.EqualFold(menu.Label, text.Line(path[0])) {
			continue
		}
		if len(path) == 1 {
			return &menus[i]
		}
		if found := entryAt(menu.Children, path[1:]); found != nil {
			return found
		}
	}
	for _, menu := range menus {
		if found := entryAt(menu.Children, path); found != nil {
			return found
		}
	}
	return nil
}

// followMenu clicks its way along a path, and leaves alone the entries that are open already.
func (f *flight) followMenu(ctx context.Context, path []string) (result string, effective bool, err error) {
	if len(path) == 0 {
		return "", false, output.Usage.Errorf("the path is empty")
	}
	for i := range path {
		isLast := i == len(path)-1
		if !isLast {
			if next := entryAt(f.sight.Menus, path[:i+2]); next != nil && next.Shown {
				continue
			}
		}
		ref, err := f.menuRef(path[:i+1])
		if err != nil {
			return "", false, err
		}
		done, err := f.openEntry(ctx, ref, path, i)
		if err != nil {
			return "", false, err
		}
		result, effective = done.Changes, done.Changed
	}
	return result, effective, nil
}

// openEntry clicks an entry. One on the way is first only pointed at, since a menu that opens
// on hover may lead elsewhere when it is clicked.
func (f *flight) openEntry(ctx context.Context, ref string, path []string, at int) (*browser.Result, error) {
	if at == len(path)-1 {
		return f.Page.Do(ctx, browser.Action{Kind: "click", Ref: ref})
	}
	var done *browser.Result
	for _, kind := range []string{"hover", "click"} {
		var err error
		if done, err = f.Page.Do(ctx, browser.Action{Kind: kind, Ref: ref}); err == nil {
			err = f.look(ctx)
		}
		if next := entryAt(f.sight.Menus, path[:at+2]); err != nil || next != nil && next.Shown {
			return done, err
		}
	}
	return done, nil
}

// menuRef finds an entry in the menus or, if they draw it only once opened, among the controls.
func (f *flight) menuRef(path []string) (string, error) {
	if entry := entryAt(f.sight.Menus, path); entry != nil {
		return entry.Ref, nil
	}
	label := text.Line(path[len(path)-1])
	named := slices.DeleteFunc(slices.Clone(f.sight.Items), func(item browser.Item) bool { return item.Ref == "" || !strings.EqualFold(item.Name, label) })
	if len(named) != 1 {
		return "", output.NotFound.Errorf("the menus have no entry %s", strings.Join(path, " > ")).WithHint("Use the labels of the menu map, or click an ID.")
	}
	return named[0].Ref, nil
}
