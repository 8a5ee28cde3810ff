package runtime

import "internal/strconv"

// detvetLog tells detvet locate of one event. Each goes at once to a file of its
// own, so a crash loses none, processes need no lock, and no descriptor stays
// open. Package pin reads them, in log.go.
func detvetLog(event string, site, path uint32, frames []detvetFrame) {
	if detvetLogDir == "" {
		return
	}
	text := ""
	for _, f := range frames {
		text += f.function + "\x00" + f.file + "\x00" + strconv.Itoa(f.line) + "\x00"
	}
	name := event + "-" + strconv.FormatUint(uint64(site), 16) + "-" + strconv.FormatUint(uint64(path), 16) + "-" + strconv.FormatUint(rand(), 16)
	detvetWriteFile(detvetLogDir+"/"+name, text)
}

func detvetLogTie(site uint32) {
	if _, added := detvetTies.add(uint64(site), nil); added {
		detvetLog("tie", site, 0, nil)
	}
}
