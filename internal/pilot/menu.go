package pilot

import (
	"context"
	"slices"
	"strings"

	"awr/browser"
	"awr/internal/base/live"
	"awr/internal/base/text"
	"awr/output"
)

// menuMap writes a line for each entry that opens others, as "Parent > [Child, Child]".
func menuMap(menus []live.Menu, above string) (lines []string) {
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
func entryAt(menus []live.Menu, path []string) *live.Menu {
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
func (j *job) followMenu(ctx context.Context, m Move) (result string, effective bool, err error) {
	path := m.Path
	if len(path) == 0 {
		return "", false, output.Usage.Errorf("the path is empty")
	}
	var (
		ref  string
		done *browser.Result
	)
	for i := range path[:len(path)-1] {
		if next := entryAt(j.observed.Menus, path[:i+2]); next != nil && next.Shown {
			ref = next.Ref
			continue
		}
		if ref == "" {
			if ref, err = j.menuRef(path[:i+2], i); err != nil {
				return "", false, err
			}
		}
		if ref, err = j.openEntry(ctx, ref, path[:i+2]); err != nil {
			return "", false, err
		}
	}
	if ref == "" {
		if ref, err = j.menuRef(path, len(path)-1); err != nil {
			return "", false, err
		}
	}
	if done, err = j.do(ctx, Move{Action: "click", Target: targetOf(j.observed, ref), HardToUndo: m.HardToUndo, refs: []string{ref}}); err != nil {
		return "", false, err
	}
	return done.Changes, done.Changed, nil
}

// openEntry opens an entry, and returns the ID of the one that ends the path if that came into
// view. It first only points, since a menu that opens on hover may lead elsewhere when clicked.
func (j *job) openEntry(ctx context.Context, ref string, path []string) (string, error) {
	label := path[len(path)-1]
	earlier := labelled(j.observed, label)
	for _, kind := range []string{"hover", "click"} {
		if item := itemAt(j.observed, ref); item != nil && slices.Contains(item.States, "expanded") {
			break
		}
		if _, err := j.do(ctx, Move{Action: kind, Target: targetOf(j.observed, ref), refs: []string{ref}}); err != nil {
			return "", err
		}
		if err := j.look(ctx); err != nil {
			return "", err
		}
		if next := entryAt(j.observed.Menus, path); next != nil && next.Shown {
			return next.Ref, nil
		}
		if drawn := slices.DeleteFunc(labelled(j.observed, label), func(ref string) bool { return slices.Contains(earlier, ref) }); len(drawn) == 1 {
			return drawn[0], nil
		}
	}
	return "", nil
}

// labelled returns the IDs of the controls that are shown with a label, arrows aside.
func labelled(observed *Observation, label string) (refs []string) {
	bare := func(s string) string {
		return strings.TrimFunc(text.Line(s), func(r rune) bool { return !text.IsWordRune(r) })
	}
	for _, item := range observed.Items {
		if item.Ref != "" && (item.Name == label || bare(label) != "" && strings.EqualFold(bare(item.Name), bare(label))) {
			refs = append(refs, item.Ref)
		}
	}
	return refs
}

// menuRef finds the entry at one place of a path in the menus or, if they draw it only once
// opened, among the controls.
func (j *job) menuRef(path []string, at int) (string, error) {
	entry, named := entryAt(j.observed.Menus, path[:at+1]), labelled(j.observed, path[at])
	switch {
	case entry != nil && (entry.Shown || len(named) == 0 || entryAt(j.observed.Menus, path) != nil && len(path) > 1):
		return entry.Ref, nil
	case len(named) == 1:
		return named[0], nil
	}
	return "", output.NotFound.Errorf("the menus have no entry %s", strings.Join(path[:at+1], " > ")).WithHint("Use the labels of the menu map, or click an ID.")
}
