package xact

import (
	"drupe/pkg/clog"
	"drupe/pkg/snapshot"
)

// Snapshot returns the local snapshot of this moment. To read rows that vacuum
// may remove, use Pin.
func (m *Manager) Snapshot() snapshot.Local {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.present.Clone()
}

// Pin returns the local snapshot of this moment, and keeps what it sees from
// vacuum until Unpin.
func (m *Manager) Pin() snapshot.Local {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pins[m.present.Xmin()]++
	return m.present.Clone()
}

// Unpin undoes Pin.
func (m *Manager) Unpin(s snapshot.Local) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.pins[s.Xmin()]--; m.pins[s.Xmin()] == 0 {
		delete(m.pins, s.Xmin())
	}
}

// View returns what a statement sees. tx is nil if it has no transaction here.
func (m *Manager) View(tx *Tx, command snapshot.CommandID, l snapshot.Local, d snapshot.Distributed) snapshot.View {
	v := snapshot.View{Command: command, Local: l, Distributed: d, CLOG: m.CLOG, DistributedLog: m.DistributedLog}
	if tx != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		v.Own = tx.xids
	}
	return v
}

// Status says where an xid stands now, whatever any snapshot shows. Unknown
// means that it is running.
func (m *Manager) Status(xid snapshot.Xid) clog.Status {
	if xid == snapshot.Frozen {
		return clog.Committed
	}
	if status := m.CLOG.Status(xid); status != clog.Unknown {
		return status
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, running := m.running[xid]; running {
		return clog.Unknown
	}
	if m.CLOG.Status(xid) == clog.Committed {
		return clog.Committed
	}
	return clog.Aborted
}

// SetHorizon tells the node that every distributed snapshot, now and later,
// shows the gxids below horizon as finished.
func (m *Manager) SetHorizon(horizon snapshot.Gxid) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.horizon = max(m.horizon, horizon)
}

// Settled returns an xid below which each has aborted, or is seen by every
// snapshot, now and later.
func (m *Manager) Settled() snapshot.Xid {
	m.mu.Lock()
	settled, horizon := m.recorded(), m.horizon
	for xmin := range m.pins {
		settled = min(settled, xmin)
	}
	m.mu.Unlock()
	return m.DistributedLog.FirstUnseen(horizon, settled)
}

// recorded returns an xid below which every outcome is published, and in the
// store if it is a commit. It needs mu, and syncMu if it is to be exact.
func (m *Manager) recorded() snapshot.Xid {
	below := m.present.Xmin()
	for _, tx := range m.pending.finished {
		below = min(below, tx.xids[0])
	}
	return below
}
