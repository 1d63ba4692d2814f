<?xml version="1.0" encoding="UTF-8"?>
<!-- Not annotations, so that no application's entity scan can find these classes. -->
<entity-mappings xmlns="https://jakarta.ee/xml/ns/persistence/orm" version="3.2">
  <package>io.rowcast.spring.internal.store</package>
  <access>FIELD</access>

  <entity class="SourceRow" metadata-complete="true">
    <table name="rowcast_source"/>
    <attributes>
      <id name="source"/>
      <basic name="shards"/>
      <basic name="keySecret"><column name="key_secret"/></basic>
      <basic name="epoch"/>
      <basic name="checksum"/>
    </attributes>
  </entity>

  <entity class="ShardRow" metadata-complete="true">
    <table name="rowcast_shard"/>
    <id-class class="io.rowcast.spring.internal.store.ShardRow$Id"/>
    <attributes>
      <id name="source"/>
      <id name="shard"/>
      <basic name="revision"/>
      <basic name="epoch"/>
      <basic name="sourcePosition"><column name="source_position"/></basic>
      <basic name="sourceIdentity"><column name="source_identity"/></basic>
      <basic name="lastDelta"><column name="last_delta"/></basic>
      <basic name="checksum"/>
    </attributes>
  </entity>

  <entity class="ChunkRow" metadata-complete="true">
    <table name="rowcast_chunk"/>
    <id-class class="io.rowcast.spring.internal.store.ChunkRow$Id"/>
    <attributes>
      <id name="source"/>
      <id name="shard"/>
      <id name="firstDelta"><column name="first_delta"/></id>
      <id name="lastDelta"><column name="last_delta"/></id>
      <id name="part"/>
      <basic name="plainBytes"><column name="plain_bytes"/></basic>
      <basic name="payload"/>
    </attributes>
  </entity>

  <entity class="SegmentRow" metadata-complete="true">
    <table name="rowcast_segment"/>
    <id-class class="io.rowcast.spring.internal.store.SegmentRow$Id"/>
    <attributes>
      <id name="source"/>
      <id name="subscription"/>
      <id name="lastSequence"><column name="last_sequence"/></id>
      <basic name="firstSequence"><column name="first_sequence"/></basic>
      <basic name="plainBytes"><column name="plain_bytes"/></basic>
      <basic name="payload"/>
    </attributes>
  </entity>

  <entity class="CursorRow" metadata-complete="true">
    <table name="rowcast_cursor"/>
    <id-class class="io.rowcast.spring.internal.store.CursorRow$Id"/>
    <attributes>
      <id name="source"/>
      <id name="subscription"/>
      <basic name="nextSequence"><column name="next_sequence"/></basic>
      <basic name="nextIndex"><column name="next_index"/></basic>
      <basic name="claimant"/>
    </attributes>
  </entity>

  <entity class="ParkedRow" metadata-complete="true">
    <table name="rowcast_parked"/>
    <id-class class="io.rowcast.spring.internal.store.ParkedRow$Id"/>
    <attributes>
      <id name="source"/>
      <id name="subscription"/>
      <id name="batchSequence"><column name="batch_sequence"/></id>
      <id name="changeIndex"><column name="change_index"/></id>
      <basic name="rowKey"><column name="row_key"/></basic>
      <basic name="failure"/>
      <basic name="parkedAt"><column name="parked_at"/></basic>
      <basic name="plainBytes"><column name="plain_bytes"/></basic>
      <basic name="payload"/>
    </attributes>
  </entity>

  <entity class="RemovalRow" metadata-complete="true">
    <table name="rowcast_removal"/>
    <id-class class="io.rowcast.spring.internal.store.RemovalRow$Id"/>
    <attributes>
      <id name="source"/>
      <id name="subscription"/>
    </attributes>
  </entity>
</entity-mappings>
