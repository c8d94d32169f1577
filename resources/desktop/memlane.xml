<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-memlane-trace">
    <comment>memlane trace</comment>
    <icon name="memlane"/>
    <glob pattern="*.mlane"/>
    <magic>
      <match type="string" offset="0" value="\x89MEMLANE"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-memlane-lesson">
    <comment>memlane lesson</comment>
    <icon name="memlane"/>
    <glob pattern="*.mlesson"/>
  </mime-type>
</mime-info>
