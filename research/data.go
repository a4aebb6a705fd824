package research

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"awr/internal/base/schema"
	"awr/internal/base/text"
)

// fieldEvidence gives the evidence for a part of the data, by its JSON Pointer.
type fieldEvidence struct {
	Path     string
	Evidence []string
}

// addData checks the data against the schema, and makes a claim of each value.
func (r *run) addData(a *answer, written writing) {
	if r.schema == nil {
		return
	}
	data, err := schema.Parse([]byte(written.Data))
	if err != nil {
		a.dataFault = "it is not JSON: " + text.Clip(err.Error(), 200)
		return
	} else if problems := r.schema.Problems(data); len(problems) > 0 {
		a.dataFault = "it does not fit the schema: " + text.Clip(strings.Join(problems, "; "), longestNote)
		return
	}
	a.data = data
	var walk func(path, record string, value any)
	walk = func(path, record string, value any) {
		switch value := value.(type) {
		case nil:
		case map[string]any:
			for _, name := range slices.Sorted(maps.Keys(value)) {
				walk(path+"/"+strings.NewReplacer("~", "~0", "/", "~1").Replace(name), text.Clip(schema.JSON(value), 200), value[name])
			}
		case []any:
			for i, item := range value {
				walk(path+"/"+strconv.Itoa(i), record, item)
			}
		default:
			c := &claim{says: fmt.Sprint(value), path: path + map[bool]string{true: "/"}[path == ""], about: fmt.Sprintf("the value of %s in %s", path, record)}
			for _, given := range written.DataEvidence {
				if own := strings.TrimSuffix("/"+strings.Trim(given.Path, "/"), "/"); strings.HasPrefix(path+"/", own+"/") {
					c.ids = append(c.ids, given.Evidence...)
				}
			}
			a.claims = append(a.claims, c)
		}
	}
	walk("", "the data", data)
}
