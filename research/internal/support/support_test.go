package support

import (
	"slices"
	"testing"
)

func TestFault(t *testing.T) {
	quotes := []string{
		"Item: relation size; Upper Limit: 32 TB", "Robert Stevenson lit it on 1 February 1811, for £61,331.", "It is not safe to swim here, but fishing is allowed.",
		"Boats leave at 22:40 on 2026-03-05 with two engines, 1.5 million riders and -40 °C. Set work_mem.", "Height (metres): 35",
		"New in version 3.10: TLSv1.2 and SHA256, with 1,600 columns, 2^32 values, 4,294,950,911 databases and 9223372036854775807 rows.",
	}
	page := spelledWords("a table can be at most in it is the was by of on and " + quotes[1] + quotes[2] + quotes[3])
	basis := Basis{Quotes: quotes, Sentences: quotes, Setting: "PostgreSQL 15 Limits\nChapter 20. Sizes > 20.4. Tables", Question: "Is it 64 PB in Scotland, on Debian 12?", Uses: func(word string) bool { return slices.Contains(page, word) }}
	for claim, holds := range map[string]bool{
		"In PostgreSQL 15 a table can be at most **32 terabytes**.": true,
		"It was lit in Scotland by Stevenson on 1811-02-01.":        true,
		"It cost £61331, and it is 35 m tall.":                      true,
		"On 5 March 2026 it has 2 engines and 1,500,000 riders.":    true,
		"That is 32 TB × 1024 = 32,768 GB.":                         true,
		"It is (2026 - 1811) / 100 ≈ 2.2 centuries old.":            true,
		"Fishing is allowed.":                                       true,
		"No, it is not safe to swim here.":                          true,
		"Die Tabelle ist höchstens 32 TB groß, sagt das Handbuch.":  true,
		"테이블은 최대 32TB입니다.":                                          true,
		"It works at `-40` or –40 °C.":                              true,
		"It has TLS 1.2, SHA-256 and 2**32 values since v3.10.":     true,
		"It holds about 4.3 billion databases in RAM.":              true,
		"That is 32 TB × 1024 GB/TB = 32,768 GB.":                   true,
		"On Debian 12 it has sha256.":                               true,
		"A table can be sixty-four terabytes.":                      false,
		"A table can be 20 TB.":                                     false,
		"A table has 15 rows.":                                      false,
		"It is new in 3.1.":                                         false,
		"It has TLSv1.3.":                                           false,
		"It has 1.6 columns.":                                       false,
		"It has 9223372036000000000 rows.":                          false,
		"A table can be 32 exabytes.":                               false,
		"MySQL tables can be 32 TB.":                                false,
		"A table can be at most 64 PB.":                             false,
		"A table can be at most 32 GB.":                             false,
		"It is 35 feet tall.":                                       false,
		"It cost $61,331.":                                          false,
		"It was lit on 1 June 1811.":                                false,
		"It was lit in 1812.":                                       false,
		"It was lit by John Smeaton.":                               false,
		"It is safe to swim here.":                                  false,
		"Fishing is not allowed.":                                   false,
		"Boats leave at 22:45.":                                     false,
		"It has three engines.":                                     false,
		"It has 1.5 billion riders.":                                false,
		"It works at 40 °C.":                                        false,
		"Set `shared_buffers`.":                                     false,
		"That is 32 TB × 1024 = 64,000 GB.":                         false,
		"That is 8 × 8 = 64 PB.":                                    false,
		"테이블은 최대 64TB입니다.":                                          false,
	} {
		if fault := Fault(claim, basis); (fault == "") != holds {
			t.Errorf("%s: fault %q", claim, fault)
		}
	}
}
