package pilot

import (
	"testing"

	"awr/internal/base/schema"
)

func TestValuesAreLookedForAsThePageWritesThem(t *testing.T) {
	r := &run{job: &job{observed: &Observation{Markdown: "| Rope\\_A [L12] | $1,299.50 | 12,5 € | 1 200 | -4 | **Ｓold** out | 가격 3000원 | 7 8 | Feb. 2, 2001 | 2003년 4월 5일 |"}}}
	for written, isShown := range map[string]bool{
		`"rope_a"`: true, `1299.5`: true, `12.5`: true, `1200`: true, `-4`: true, `"Sold out"`: true, `3000`: true, `8`: true, `[null, true, ""]`: true,
		`"2001-02-02"`: true, `"2003-04-05"`: true,
		`"2001-02-03"`: false, `4.0e1`: false, `-8`: false, `"old out"`: false, `12`: false, `125`: false, `299`: false, `-7`: false, `129950`: false, `{"a": ["Rope B"]}`: false,
	} {
		value, _ := schema.Parse([]byte(written))
		if flags := r.shownText().lacks("", value); (flags == nil) != isShown {
			t.Errorf("%s: flagged %v", written, flags)
		}
	}
}
