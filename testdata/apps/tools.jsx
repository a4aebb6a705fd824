import React,{useState} from 'react';import {createRoot} from 'react-dom/client';
import ace from 'ace-builds/src-noconflict/ace';import 'ace-builds/src-noconflict/mode-python';
import {Terminal} from '@xterm/xterm';import '@xterm/xterm/css/xterm.css';
import AsyncSelect from 'react-select/async';
import {DndContext} from '@dnd-kit/core';import {SortableContext,useSortable,arrayMove} from '@dnd-kit/sortable';
const state={app:'tools',typed:''};
const ports=['Bergen','Bilbao','Bremen','Brest','Bristol','Cork'].map(v=>({value:v.toLowerCase(),label:v}));
const load=q=>new Promise(done=>setTimeout(()=>done(ports.filter(p=>p.value.startsWith(q.toLowerCase()))),400));
function Stop({id}){const {attributes,listeners,setNodeRef,transform:t,transition}=useSortable({id});
return <div ref={setNodeRef} {...attributes} {...listeners} style={{padding:8,width:200,transition,transform:t&&`translate(${t.x}px,${t.y}px)`}}>{id}</div>}
function App(){const [stops,setStops]=useState(['North','East','South','West']);state.stops=stops;
return <><label htmlFor="port">Port</label><AsyncSelect inputId="port" loadOptions={load} onChange={o=>state.port=o.value}/>
<DndContext onDragEnd={({active,over})=>over&&setStops(arrayMove(stops,stops.indexOf(active.id),stops.indexOf(over.id)))}><SortableContext items={stops}>{stops.map(id=><Stop key={id} id={id}/>)}</SortableContext></DndContext></>}
root.innerHTML='<h1>Tools</h1><div id=r></div><h2>Script</h2><div id=a style="height:120px;width:600px"></div><h2>Shell</h2><div id=x></div><button id=b>Save</button>';
createRoot(r).render(<App/>);
const editor=ace.edit(a,{mode:'ace/mode/python',useWorker:false,value:'def f():\n    return 1\n'});
const shell=new Terminal({rows:4,cols:40});shell.open(x);shell.write('$ ');
shell.onData(keys=>{state.typed+=keys;shell.write(keys=='\r'?'\r\ndone\r\n$ ':keys)});
b.onclick=()=>fetch('/save',{method:'POST',body:JSON.stringify({...state,code:editor.getValue()})});
