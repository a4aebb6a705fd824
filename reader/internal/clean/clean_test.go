package clean_test

import (
	"testing"

	"awr/internal/base/text"
	"awr/reader/internal/dom"
	"awr/reader/internal/stagetest"
)

func TestOnlyWhatAVisitorCanSeeStays(t *testing.T) {
	doc := stagetest.Clean(`<p>One <span hidden>no</span><script>no</script><span style="display:none">no</span>
		<details><summary>two </summary>three</details>`)
	if got := text.Line(dom.Text(doc.Root)); got != "One two three" {
		t.Errorf("got %q", got)
	}
}

func TestControlsAreNamed(t *testing.T) {
	for source, want := range map[string]string{
		`<label for=a>Town</label><input id=a placeholder=Oslo>`: "Town",
		`<input type=checkbox> Return trip`:                      "Return trip",
		`<button><i class="fa-solid fa-trash"></i></button>`:     "trash",
		`<button aria-label=Like>12</button>`:                    "Like 12",
	} {
		var got string
		for _, control := range stagetest.Clean(source).Controls {
			got += control.Label
		}
		if got != want {
			t.Errorf("%s is named %q", source, got)
		}
	}
}
