domain: backend

red_flags:
  - id: backend.naive-datetime
    title: A time without a zone meets times that have one
    why: Python raises TypeError when it orders or subtracts a naive and an aware time.
    fix: Use `datetime.now(timezone.utc)` and zone-aware columns throughout.
    keywords: [datetime, utcnow, timezone, expiry, fuseau horaire, expiration]
    stack: [python]
    match:
      - languages: [python]
        kinds: [source]
        trigger: ['utcnow\(|\.now\(\)|\.today\(\)|fromtimestamp\(|strptime\(|\bdatetime\(|tzinfo=None', 'utc\b|UTC|ZoneInfo|timezone\.now|astimezone|\+00:00']
        check: times.within_file
      - changed: {check: times.against_columns}
      - languages: [python]
        kinds: [source]
        level: note
        regex: '\bdatetime\.utcnow\('
        within: code
    examples:
      bad:
        - "def is_over(stamp):\n    end = datetime.fromtimestamp(stamp, tz=timezone.utc)\n    return end < datetime.utcnow()\n"
        - base:
            app/models.py: "class Offer(Base):\n    ends_at = Column(DateTime(timezone=True))\n"
          files:
            app/offers.py: "def is_over(offer):\n    return offer.ends_at < datetime.now()\n"
        - "OPENS = datetime(2030, 1, 1, tzinfo=UTC)\ndef is_open():\n    return datetime.now() > OPENS\n"
      note:
        - 'started = datetime.utcnow()'
      good:
        - base:
            app/models.py: "class Offer(Base):\n    ends_at = Column(DateTime(timezone=True))\n"
          files:
            app/leases.py: "@dataclass\nclass Lease:\n    ends_at: datetime\ndef is_over(lease):\n    return lease.ends_at < datetime.now()\n"
        - "def is_over(stamp):\n    end = datetime.fromtimestamp(stamp, tz=UTC)\n    return end < datetime.now(UTC)\n"

  - id: backend.shared-session
    title: Concurrent tasks share one database session
    why: An AsyncSession runs one statement at a time, so the tasks fail or corrupt its transaction when they overlap.
    fix: Await the queries one after another, or open a session in each task.
    keywords: [asyncio.gather, concurrent queries, parallel, async session, requêtes parallèles, session asynchrone]
    stack: [sqlalchemy]
    match:
      languages: [python]
      kinds: [source]
      trigger: ['\bgather\(', '(?i)session|\bdb\b']
      check: shared_sessions.across_tasks
    words:
      session_types: [AsyncSession, SessionDep, DbSession, DBSession, AsyncConnection]
      session_makers: ['(?i:async_?session\w*|session_?(?:local|maker|factory))']
    examples:
      bad:
        - "async def totals(db: AsyncSession):\n    return await asyncio.gather(db.execute(orders), db.execute(refunds))\n"
        - "async def load(ids):\n    async with async_session() as db:\n        jobs = [read(db, n) for n in ids]\n        await asyncio.gather(*jobs)\n"
      good:
        - "async def totals(db: AsyncSession):\n    return await asyncio.gather(db.execute(orders), fetch_rates())\n"
        - "async def pages(session: ClientSession):\n    return await asyncio.gather(session.get(a), session.get(b))\n"
