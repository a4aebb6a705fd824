package meta

import "testing"

func TestADateIsADate(t *testing.T) {
	for written, want := range map[string]string{
		"1326813281": "2012-01-17", "1326813281000": "2012-01-17", "2012-01-17T15:14:41Z": "2012-01-17", "2012/1/7": "2012-01-07",
		"20120117": "2012-01-17", "201201171514": "2012-01-17", "17 January 2012": "17 January 2012", "2012년 1월 17일": "2012년 1월 17일", "17.01.12": "17.01.12",
		"0001-01-01T00:00:00": "1999", "1970-01-01": "1999", "2012-13-45": "1999", "{{date}}": "1999", "48213": "1999", "null": "1999",
	} {
		if got := date(written, "1999"); got != want {
			t.Errorf("%s gave %q, want %q", written, got, want)
		}
	}
}
