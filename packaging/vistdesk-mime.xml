<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-vistdesk">
    <comment>vistdesk story</comment>
    <sub-class-of type="application/zip"/>
    <icon name="vistdesk"/>
    <glob pattern="*.vistdesk"/>
  </mime-type>
</mime-info>
