package numberformat

import "testing"

func TestNumber(t *testing.T) {
	for _, c := range []struct {
		code  string
		value float64
		want  string
	}{
		{"", 0.1 + 0.2, "0.3"}, {"General", -1234567, "-1234567"}, {"@", 12, "12"}, {`General" kg"`, 2.5, "2.5 kg"},
		{"0.00", 1.005, "1.01"}, {"0", -0.2, "0"}, {"#,##0", 1234567.5, "1,234,568"}, {"#.##", 0.5, ".5"}, {"00000", 501, "00501"},
		{"0.0%", 0.1234, "12.3%"}, {`0.0,,"M"`, 2_560_000, "2.6M"}, {"0.00E+00", 99999, "1.00E+05"}, {"##0.0E+0", 0.0123, "12.3E-3"},
		{"(000) 000-0000", 5551234567, "(555) 123-4567"}, {"# ?/?", 2.75, "2 3/4"}, {"?/8", 0.26, "2/8"},
		{`#,##0.00\ [$€-407];[Red]\-#,##0.00\ [$€-407]`, -1200, "-1,200.00 €"}, {BuiltIn(44), 0, "$-"}, {BuiltIn(39), -5, "(5.00)"},
		{`_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"_);_(@_)`, 7, "$ 7"}, {`[>=1000]0,"k";0`, 12000, "12k"}, {`[>=1000]0,"k";0`, -12, "-12"}, {";;;", 3, ""},
		{BuiltIn(14), 45351, "2024-02-29"}, {"d mmmm yyyy", 1, "1 January 1900"}, {"dd.mm.yy hh:mm", 45351.75, "29.02.24 18:00"}, {`yyyy"년" m"월"`, 45351, "2024년 2월"},
		{"h:mm AM/PM", 0.54166666, "1:00 PM"}, {"[h]:mm", 1.5, "36:00"}, {"mm:ss.0", 0.00104745, "01:30.5"}, {"[$-409]ddd, mmm d;@", 45351, "Thu, Feb 29"},
	} {
		if got := Parse(c.code).Number(c.value, false); got != c.want {
			t.Errorf("%v as %s is %q, want %q", c.value, c.code, got, c.want)
		}
	}
	if got := Parse(BuiltIn(14)).Number(1, true); got != "1904-01-02" {
		t.Errorf("day 1 from 1904 is %s", got)
	}
}

func FuzzNumber(f *testing.F) {
	for _, code := range builtIn {
		f.Add(code, 45351.75)
	}
	f.Fuzz(func(t *testing.T, code string, value float64) {
		if shown := Parse(code).Number(value, false); len(shown) > 5000 {
			t.Errorf("%v as %q has %d bytes", value, code, len(shown))
		}
	})
}
