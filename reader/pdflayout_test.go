package reader_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"
	"time"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"awr/reader"
)

// bookPDF has pages of 600 by 800 points, and the fonts R, B for bold, M for code and A for Arabic.
// bookmark is a title on its last page.
func bookPDF(bookmark string, pages ...string) string {
	const arabic = "/CIDInit/ProcSet findresource begin 1 begincodespacerange <00> <FF> endcodespacerange " +
		"4 beginbfchar <61> <0633> <62> <06440627> <63> <0645> <64> <0641> endbfchar end"
	kids, objects := "", ""
	for i, content := range pages {
		kids += fmt.Sprint(10+2*i, " 0 R ")
		objects += fmt.Sprintf("%d 0 obj <</Type/Page/Parent 2 0 R/Contents %d 0 R>> endobj\n%[2]d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", 10+2*i, 11+2*i, len(content), content)
	}
	return fmt.Sprintf(`%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R/Outlines<</First<</Title(%s)/Dest[%d 0 R/Fit]>>>>>> endobj
2 0 obj <</Type/Pages/Kids[%s]/Count %d/MediaBox[0 0 600 800]/Resources<</Font<</R<</Subtype/Type1/BaseFont/Helvetica>>
/B<</Subtype/Type1/BaseFont/Helvetica-Bold>>/M<</Subtype/Type1/BaseFont/Courier>>/A<</Subtype/Type1/BaseFont/Helvetica/ToUnicode 3 0 R>>>>>>>> endobj
3 0 obj <</Length %d>> stream
%s
endstream endobj
%strailer <</Root 1 0 R>>`, bookmark, 8+2*len(pages), kids, len(pages), len(arabic), arabic, objects)
}

// set draws texts along a line, each at the x that comes before it.
func set(font string, size, y int, placed ...any) (content string) {
	for i := 0; i < len(placed); i += 2 {
		content += fmt.Sprintf("BT /%s %d Tf %d %d Td (%s) Tj ET\n", font, size, placed[i], y, placed[i+1])
	}
	return content
}

func grid(top int, rows ...[2]string) (content string) {
	for i, row := range rows {
		content += fmt.Sprintf("45 %d 100 20 re 145 %[1]d 100 20 re S\n", top-20*i-20) + set("R", 10, top-20*i-14, 50, row[0], 150, row[1])
	}
	return content
}

func manual() string {
	head := func(page int) string {
		return set("R", 9, 770, 50, "Harbour manual") + set("R", 9, 30, 300, fmt.Sprint(page))
	}
	return bookPDF("Repairs",
		head(1)+set("B", 16, 700, 50, "1 Boats")+set("R", 10, 670, 50, "Start the engine like this:")+
			set("M", 10, 650, 70, "if cold:")+set("M", 10, 638, 94, "warm\\(2\\)")+
			set("R", 10, 112, 50, "Every boat of the fleet is looked at once in each week, and its")+set("R", 10, 100, 50, "engine is taken apart whenever the crew reports some extra-")+
			set("R", 7, 70, 50, "1 A week has seven days."),
		head(2)+set("R", 10, 700, 50, "ordinary noise.")+grid(160, [2]string{"Boat", "Seats"}, [2]string{"Gull", "80"}),
		head(3)+grid(720, [2]string{"Boat", "Seats"}, [2]string{"Tern", "60"})+set("R", 10, 640, 50, "Repairs")+set("R", 10, 620, 50, "1.", 65, "Moor it.")+set("R", 10, 606, 65, "\\267", 75, "Use two ropes."))
}

func convertPDF(t *testing.T, source string, options reader.Options) *reader.Page {
	t.Helper()
	page, err := reader.ConvertReader(t.Context(), strings.NewReader(source), options)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestPDFStructure(t *testing.T) {
	read := 0
	page := convertPDF(t, manual(), reader.Options{OnProgress: func(done, _ int) { read = done }})
	const want = "## Main Content\n\n[page 1]\n\n### 1 Boats\n\nStart the engine like this:\n\n```\nif cold:\n    warm(2)\n```\n\n" +
		"Every boat of the fleet is looked at once in each week, and its engine is taken apart whenever the crew reports some extraordinary noise.\n\n1 A week has seven days.\n\n" +
		"[page 2]\n\n| Boat | Seats |\n| --- | --- |\n| Gull | 80 |\n| Tern | 60 |\n\n[page 3]\n\n### Repairs\n\n1. Moor it.\n   - Use two ropes.\n"
	if !strings.HasSuffix(page.Markdown(), want) || read != 3 {
		t.Fatalf("after %d pages:\n%s", read, page.Markdown())
	}
	for number, want := range map[int][2]string{2: {"extraordinary noise.\n\n[page 2]\n\n| Boat | Seats |\n| --- | --- |\n| Gull | 80 |\n", "Tern"}, 3: {"[page 3]\n\n| Boat | Seats |\n| --- | --- |\n| Tern | 60 |\n", "Gull"}} {
		if got, err := page.View(reader.View{Pages: []int{number}}); err != nil || !strings.Contains(got, want[0]) || strings.Contains(got, want[1]) {
			t.Errorf("page %d gave %v:\n%s", number, err, got)
		}
	}
	for _, passage := range page.Passages() {
		if strings.Contains(passage.Text, "Tern") && passage.Anchor != "page=3" {
			t.Errorf("a row on page 3 is cited as %s", passage.Anchor)
		}
	}
	if _, err := page.View(reader.View{Pages: []int{4}}); err == nil {
		t.Error("a page past the end was shown")
	}
}

func TestPDFTablesAndScripts(t *testing.T) {
	for _, c := range [][2]string{
		{set("R", 10, 700, 50, "Pier", 120, "Remark", 300, "Fare") + set("R", 10, 684, 50, "South", 120, "Runs on weekdays", 300, "7") + set("R", 10, 672, 120, "and never at night") +
			set("R", 10, 656, 50, "East", 120, "Daily", 300, "9"), "| South | Runs on weekdays and never at night | 7 |\n| East | Daily | 9 |"},
		{"45 715 m 300 715 l 45 680 m 300 680 l 45 645 m 300 645 l S\n" + set("R", 10, 700, 150, "Passengers") + set("R", 10, 686, 50, "Pier", 140, "May", 180, "June") +
			set("R", 10, 666, 50, "North", 140, "120", 180, "340") + set("R", 10, 652, 50, "South", 140, "56", 180, "78"), "| Pier | Passengers / May | Passengers / June |\n| --- | --- | --- |\n| North | 120 | 340 |"},
		{set("R", 10, 700, 50, "Sun", 200, "Cloud") + set("R", 10, 680, 90, "Rain", 260, "Sea"), "Content\n\nSun Cloud"},
		{set("A", 12, 700, 50, "cd 25 cba"), "سلام 25 فم"},
		{set("B", 10, 700, 50, "Winter Service") + set("R", 10, 680, 50, "Boats leave hourly from the north pier."), "### Winter Service\n"},
	} {
		if got := convertPDF(t, bookPDF("", c[0]), reader.Options{}).Markdown(); !strings.Contains(got, c[1]) {
			t.Errorf("want %s in:\n%s", c[1], got)
		}
	}
}

func TestRowsAtTheEdgeOfAPageAreNoRunningText(t *testing.T) {
	var pages []string
	for i := range 4 {
		pages = append(pages, set("R", 10, 760, 50, "Item")+set("R", 10, 748, 50, fmt.Sprint(20*i))+set("R", 10, 754, 120, "-7")+set("R", 10, 754, 133, fmt.Sprint("ok", i))+
			set("R", 10, 720, 50, "Last", 120, "-8", 133, "no"))
	}
	if got := convertPDF(t, bookPDF("", pages...), reader.Options{}).Markdown(); strings.Count(got, "Item") != 4 || !strings.Contains(got, "40") {
		t.Errorf("got:\n%s", got)
	}
}

func pictureOf(t *testing.T, words string) *image.Gray {
	t.Helper()
	picture := image.NewGray(image.Rect(0, 0, 1200, 200))
	copy(picture.Pix, bytes.Repeat([]byte{255}, len(picture.Pix)))
	regular, _ := opentype.Parse(goregular.TTF)
	face, err := opentype.NewFace(regular, &opentype.FaceOptions{Size: 36, DPI: 72})
	if err != nil {
		t.Fatal(err)
	}
	(&font.Drawer{Dst: picture, Src: image.Black, Face: face, Dot: fixed.P(100, 120)}).DrawString(words)
	return picture
}

func TestScansAreRecognised(t *testing.T) {
	const words = "The winter boats leave from the north pier."
	picture, encoded := pictureOf(t, words), &bytes.Buffer{}
	_ = png.Encode(encoded, picture)
	scan := bookPDF("", "600 0 0 100 0 400 cm BI /W 1200 /H 200 /BPC 8 /CS /G /F /AHx ID "+hex.EncodeToString(picture.Pix)+"> EI")
	for _, source := range []string{scan, encoded.String()} {
		if page := convertPDF(t, source, reader.Options{}); !strings.Contains(page.Markdown(), words) || !page.Notes.Has(reader.NoteRecognised) {
			t.Errorf("got:\n%s", page.Markdown())
		}
	}
	if _, err := reader.ConvertReader(t.Context(), strings.NewReader(scan), reader.Options{OCRLanguages: "xyz"}); err == nil || !strings.Contains(err.Error(), `lacks the language "xyz"`) {
		t.Errorf("an unknown language gave %v", err)
	}
	t.Setenv("PATH", "")
	if got := convertPDF(t, scan, reader.Options{}).Markdown(); !strings.Contains(got, "it is scanned or drawn. Install Tesseract") {
		t.Errorf("without Tesseract:\n%s", got)
	}
}

// FuzzPDFLayout draws words and lines where its input says, and wants no letter lost.
func FuzzPDFLayout(f *testing.F) {
	f.Add([]byte("\x00\x05\x10\x00\x20\x10\x00\x05\x13\x00\x20\x13\x07\x04\x0f\x07\x1f\x0f\x07\x04\x14\x02\x05\x30\x13\x05\x34\x24\x09\x38"))
	f.Fuzz(func(t *testing.T, drawing []byte) {
		t.Setenv("PATH", "")
		pages, placed := []string{"", ""}, map[[3]byte]bool{}
		for ; len(drawing) >= 3 && len(placed) < 300; drawing = drawing[3:] {
			kind, x, y := drawing[0], 20+8*int(drawing[1]%64), 620-4*int(drawing[2]%100)
			if place := [3]byte{kind >> 7, drawing[1] % 64 / 8, drawing[2] % 100}; kind%8 == 7 {
				pages[kind>>7] += fmt.Sprintf("%d %d 216 20 re S\n", x, y)
			} else if !placed[place] {
				placed[place] = true
				word := []string{"Zed", "and Zed far-", "1. Zed", "12 Zed......4", "\\267 Zed", "Zed 3.5", "abc Zed", "Zed is a much longer line of prose here"}[kind>>4&7]
				pages[kind>>7] += set([]string{"R", "R", "M", "B", "R", "R", "B"}[kind%8], []int{10, 10, 10, 10, 7, 10, 16}[kind%8], y, x, word)
			}
		}
		page := convertPDF(t, bookPDF("Zed", pages...), reader.Options{Timeout: time.Minute})
		if _, err := page.View(reader.View{Pages: []int{2}}); err != nil || len(placed) > 0 && !strings.Contains(page.Markdown(), "Zed") {
			t.Errorf("%v:\n%s", err, page.Markdown())
		}
	})
}
