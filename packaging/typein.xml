<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-spectrum-basic">
    <comment>ZX Spectrum BASIC listing</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.bas"/>
  </mime-type>
  <mime-type type="application/x-spectrum-tap">
    <comment>ZX Spectrum tape</comment>
    <glob pattern="*.tap"/>
  </mime-type>
  <mime-type type="application/x-spectrum-tzx">
    <comment>ZX Spectrum tape</comment>
    <glob pattern="*.tzx"/>
  </mime-type>
  <mime-type type="application/x-spectrum-pzx">
    <comment>ZX Spectrum tape</comment>
    <glob pattern="*.pzx"/>
  </mime-type>
  <mime-type type="application/x-spectrum-z80">
    <comment>ZX Spectrum snapshot</comment>
    <glob pattern="*.z80"/>
  </mime-type>
  <mime-type type="application/x-spectrum-sna">
    <comment>ZX Spectrum snapshot</comment>
    <glob pattern="*.sna"/>
  </mime-type>
  <mime-type type="application/x-spectrum-szx">
    <comment>ZX Spectrum snapshot</comment>
    <glob pattern="*.szx"/>
  </mime-type>
  <mime-type type="application/x-spectrum-dck">
    <comment>Timex cartridge</comment>
    <glob pattern="*.dck"/>
  </mime-type>
  <mime-type type="application/x-spectrum-csw">
    <comment>ZX Spectrum tape</comment>
    <glob pattern="*.csw"/>
  </mime-type>
  <mime-type type="application/x-spectrum-dsk">
    <comment>ZX Spectrum +3 disk</comment>
    <glob pattern="*.dsk"/>
  </mime-type>
  <mime-type type="application/x-spectrum-trd">
    <comment>ZX Spectrum TR-DOS disk</comment>
    <glob pattern="*.trd"/>
  </mime-type>
  <mime-type type="application/x-spectrum-scl">
    <comment>ZX Spectrum TR-DOS disk</comment>
    <glob pattern="*.scl"/>
  </mime-type>
  <mime-type type="application/x-spectrum-rzx">
    <comment>ZX Spectrum recording</comment>
    <glob pattern="*.rzx"/>
  </mime-type>
</mime-info>
