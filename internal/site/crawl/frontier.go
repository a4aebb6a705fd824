package crawl

// The bits of a job's flags.
const (
	startFlag = 1 << iota
	targetFlag
	waitedFlag
)

func (j job) flags() (flags int) {
	for flag, isSet := range map[int]bool{startFlag: j.isStart, targetFlag: j.isTarget, waitedFlag: j.hasWaited} {
		if isSet {
			flags |= flag
		}
	}
	return flags
}

func (s *store) clearFrontier() {
	s.Do("DELETE FROM frontier")
	s.Do("DELETE FROM counts")
	was := s.state()
	was.IsFinished = true // Whatever was stopped cannot go on now.
	s.setState(was)
}

// enqueue adds an address, unless the frontier has had it.
func (s *store) enqueue(j job) {
	s.Do("INSERT OR IGNORE INTO frontier VALUES (?, ?, ?, ?, ?, ?, 0)", j.key, j.wave, j.depth, j.flags(), j.skeleton, j.streak)
}

// requeue is [store.enqueue] for an address that the frontier may have had.
func (s *store) requeue(j job) {
	s.Do("DELETE FROM frontier WHERE key = ?", j.key)
	s.enqueue(j)
}

func (s *store) markDone(key string) { s.Do("UPDATE frontier SET done = 1 WHERE key = ?", key) }

func (s *store) isDone(key string) (done bool) {
	s.Get("SELECT done FROM frontier WHERE key = ?", []any{key}, &done)
	return done
}

// count adds to what this crawl has counted under a name, and returns the sum.
func (s *store) count(name string, more int) (sum int) {
	s.Do("INSERT INTO counts VALUES (?1, ?2) ON CONFLICT DO UPDATE SET count = count + ?2", name, more)
	s.Get("SELECT count FROM counts WHERE name = ?", []any{name}, &sum)
	return sum
}

func (s *store) waiting() (count int) {
	s.Get("SELECT count(*) FROM frontier WHERE NOT done", nil, &count)
	return count
}

// next returns the first jobs of the first wave. What they lead to joins a later one.
func (s *store) next(most int) (jobs []job) {
	var j job
	var flags int
	s.Each("SELECT key, wave, depth, flags, skeleton, streak FROM frontier WHERE NOT done ORDER BY wave, length(key), key LIMIT ?", []any{max(most, 0)}, func() {
		j.isStart, j.isTarget, j.hasWaited = flags&startFlag != 0, flags&targetFlag != 0, flags&waitedFlag != 0
		if len(jobs) == 0 || j.wave == jobs[0].wave {
			jobs = append(jobs, j)
		}
	}, &j.key, &j.wave, &j.depth, &flags, &j.skeleton, &j.streak)
	return jobs
}

// skippedAs returns jobs for the pages of this crawl that were spared the browser as one of some kinds.
func (s *store) skippedAs(kinds []string, most int) (jobs []job) {
	j := job{isRedo: true, hasWaited: true}
	for _, kind := range kinds {
		s.Each("SELECT key, wave, depth FROM pages JOIN frontier USING (key) WHERE skippedAs = ? AND done ORDER BY number LIMIT ?", []any{kind, most},
			func() { jobs = append(jobs, j) }, &j.key, &j.wave, &j.depth)
	}
	return jobs
}
