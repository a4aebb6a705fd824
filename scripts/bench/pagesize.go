package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

func init() { register("page-size", pageSize) }

// pageSizeTarget is the most that ten times the page may multiply time and memory by.
const pageSizeTarget = 12

// pageSize converts pages of about 0.5 and 5 MB, large enough for start-up not to count.
func pageSize(ctx context.Context, tools *toolbox) error {
	if err := errors.Join(tools.writePage("small.html", 1000), tools.writePage("large.html", 10000)); err != nil {
		return err
	}
	used, err := measure(*rounds, tools.converting(ctx, "1,000 sections", "small.html"), tools.converting(ctx, "10,000 sections", "large.html"))
	if err != nil {
		return err
	}
	slower, larger := ratio(used[1].wall, used[0].wall), ratio(used[1].peakBytes, used[0].peakBytes)
	fmt.Printf("Ten times the page takes %.1f× the time and %.1f× the memory (target: at most %d×).\n", slower, larger, pageSizeTarget)
	return verdict(slower <= pageSizeTarget && larger <= pageSizeTarget)
}

const section = `<section><h2>Route %[1]d</h2>
<p>Boats on route %[1]d leave the <a href="/piers/%[1]d">north pier</a> every hour, <em>weather allowing</em>,
and call at each island on the way back. Bicycles travel free, and cars must be booked a day ahead.</p>
<ul><li><a href="/fares/%[1]d">Fares</a><li>Notices for route %[1]d</ul>
<table><tr><th>Day<th>First boat<tr><td>Monday<td>06:10<tr><td>Sunday<td>08:40</table>
<form><input name="seats" aria-label="Seats"><button>Book</button></form></section>
`

// writePage makes a page in the scratch folder. It streams, because on Linux the peak
// memory of a process starts at that of its parent.
func (b *toolbox) writePage(name string, sections int) error {
	file, err := os.Create(filepath.Join(b.scratch, name))
	if err != nil {
		return err
	}
	page := bufio.NewWriter(file)
	fmt.Fprint(page, "<!doctype html><title>Routes</title><main>")
	for number := range sections {
		fmt.Fprintf(page, section, number)
	}
	return errors.Join(page.Flush(), file.Close())
}
