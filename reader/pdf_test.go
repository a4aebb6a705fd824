package reader_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"awr/output"
	"awr/reader"
)

// onePagePDF has no table of offsets, which readers rebuild.
func onePagePDF(content, trailer string) string {
	return fmt.Sprintf(`%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>
/Annots[<</Subtype/Link/Rect[300 696 318 709]/A<</S/URI/URI(https://ferries.example/)>>>>]>> endobj
4 0 obj <</Length %d>> stream
%s
endstream endobj
5 0 obj <</Title(Tides)/Author(Harbour office)>> endobj
trailer <</Root 1 0 R/Info 5 0 R%s>>
%%%%EOF`, len(content), content, trailer)
}

func TestPDF(t *testing.T) {
	columns := `BT /F 10 Tf 50 700 Td (The winter tides were extra-) Tj 250 0 Td (the pier twice in one single) Tj
-250 -12 Td (ordinary, and they flooded) Tj 250 0 Td (week of late December.) Tj ET`
	stamped := columns + " BT /F 10 Tf 0 1 -1 0 30 680 Tm (Received in May) Tj ET"
	sparse := `BT /F 10 Tf 50 500 Td (Pier) Tj 80 0 Td (Boats) Tj 80 0 Td (Fare) Tj -160 -18 Td (North) Tj 160 0 Td (4.00) Tj ET`
	terms := `BT /F 10 Tf 50 500 Td (The name of the tide) Tj 250 0 Td (The time when it comes) Tj
-250 -20 Td (A spring tide is high) Tj 250 0 Td (At the full or new moon) Tj ET`
	filled := strings.NewReplacer("/Annots[", "/Annots[<</Subtype/Widget/FT/Tx/F 4/Rect[50 600 150 620]/AP<</N 6 0 R>>>>", "trailer",
		`6 0 obj <</Subtype/Form/BBox[0 0 100 20]/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>/Length 36>> stream
BT /F 10 Tf 2 5 Td (Filled in) Tj ET
endstream endobj
trailer`).Replace(onePagePDF(columns, ""))
	key := "(" + strings.Repeat("k", 32) + ")"
	for _, c := range [][2]string{
		{onePagePDF(columns, ""), "## Main Content\n\nThe winter tides were extraordinary, and they flooded the [L1] pier twice in one single week of late December.\n"},
		{onePagePDF(stamped, ""), "[L1] pier twice in one single week of late December.\n\nReceived in May\n"},
		{onePagePDF(sparse, ""), "| North | | 4.00 |"},
		{onePagePDF(terms, ""), "| A spring tide is high | At the full or new moon |"},
		{onePagePDF(`BT /F 10 Tf 50 500 Td (1 Wait at the) Tj 12 -12 Td (pier gates.) Tj -12 -12 Td (2 Board.) Tj ET`, ""), "gates.\n\n2 Board."},
		{filled, "Filled in"},
		{filled, "the [L1] pier"},
		{strings.Replace(onePagePDF(columns, ""), "Harbour office", "anonymous", 1), "- Elements: 0\n\n## Main"},
		{onePagePDF(columns, ""), "# Tides\n"},
		{onePagePDF(columns, ""), "- Author: Harbour office\n"},
		{onePagePDF("BI /W 1 /H 1 /BPC 8 /CS /G ID x EI", ""), "No text on page 1 of the PDF: it is scanned"},
		{onePagePDF(columns, "/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O"+key+"/U"+key+">>"), "encrypted"},
		{"%PDF-1.4\nnothing more", "damaged"},
	} {
		t.Run(c[1], func(t *testing.T) {
			t.Parallel()
			page, err := reader.ConvertReader(t.Context(), strings.NewReader(c[0]), reader.Options{})
			got := fmt.Sprint(err)
			if err == nil {
				got = page.Markdown()
			}
			if !strings.Contains(got, c[1]) {
				t.Errorf("got:\n%s", got)
			}
		})
	}
}

func TestPDFObeysTimeout(t *testing.T) {
	long := onePagePDF(strings.Repeat("BT /F 10 Tf 50 700 Td (Tides) Tj ET\n", 100_000), "")
	if _, err := reader.ConvertReader(t.Context(), strings.NewReader(long), reader.Options{Timeout: 50 * time.Millisecond}); !errors.Is(err, output.Timeout) {
		t.Errorf("got %v, want a timeout", err)
	}
}
